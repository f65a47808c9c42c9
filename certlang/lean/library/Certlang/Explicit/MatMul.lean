import Certlang.Statements
import Certlang.Tools.Data
/-! A row for each product, which holds its three matrices. Each of Brent's equations is tested. -/
namespace Certlang.MatMul

/-- Entry `i`, `j` of the matrix with `width` columns that begins at `start` in row `r`. -/
@[inline] def matrix {R} [OfNat R 0] (table : Array (Array R)) (start width r i j : Nat) : R :=
  entry table r (start + i * width + j)

@[specialize] def brent {R} [Add R] [Mul R] [OfNat R 0] [OfNat R 1] (same : R → R → Bool)
    (n m p rank : Nat) (table : Array (Array R)) : Bool :=
  let products := List.range rank
  table.size == rank &&
  (List.range n).all fun i => (List.range m).all fun j => (List.range m).all fun j' =>
  (List.range p).all fun k => (List.range n).all fun i' => (List.range p).all fun k' =>
    same (products.foldl (fun sum r => sum + matrix table 0 m r i j *
        matrix table (n * m) p r j' k * matrix table (n * m + m * p) p r i' k') 0)
      (if i = i' ∧ j = j' ∧ k = k' then 1 else 0)

theorem brent_sound {R} [Add R] [Mul R] [OfNat R 0] [OfNat R 1] {same : R → R → Bool}
    {Same : R → R → Prop} {n m p rank table} (h : brent same n m p rank table)
    (means : ∀ a b, same a b ↔ Same a b) : ∃ U V W, IsScheme Same n m p rank U V W := by
  simp only [brent, Bool.and_eq_true, List.all_eq_true, List.mem_range, means] at h
  exact ⟨matrix table 0 m, matrix table (n * m) p, matrix table (n * m + m * p) p, h.2⟩

def overIntegers (n m p rank : Nat) (rows : List (List Int)) : Bool :=
  brent (· == ·) n m p rank (arrays rows)

theorem integral {n m p rank} (rows) (h : overIntegers n m p rank rows) : HasScheme n m p rank :=
  brent_sound h (by simp)

def overResidues (q : Int) (n m p rank : Nat) (rows : List (List Int)) : Bool :=
  brent (· % q == · % q) n m p rank (arrays rows)

theorem modular {q n m p rank} (rows) (h : overResidues q n m p rank rows) :
    HasModularScheme q n m p rank :=
  brent_sound h (by simp)

/-- A row begins with the denominator of its other entries. -/
def overRationals (n m p rank : Nat) (rows : List (List Int)) : Bool :=
  brent (· == ·) n m p rank (arrays (rows.map fun r => r.tail.map (Rat.divInt · (r.headD 1))))

theorem rational {n m p rank} (rows) (h : overRationals n m p rank rows) :
    HasRationalScheme n m p rank :=
  brent_sound h (by simp)

end Certlang.MatMul
