import Certlang.Statements
import Certlang.Tools.Lists
/-! A list of integer vectors, tested on each two. -/
namespace Certlang.Kissing

/-- `sum + dot x y`, with no list in between. -/
def dotFrom (sum : Int) : List Int → List Int → Int
  | a :: x, b :: y => dotFrom (sum + a * b) x y
  | _, _ => sum

@[simp] theorem dotFrom_eq (sum x y) : dotFrom sum x y = sum + dot x y := by
  induction x generalizing sum y <;> cases y <;> simp_all [dotFrom, dot, Int.add_assoc]

def Wide (c : Rat) (x y : List Int) : Prop :=
  ((dot x y * (dot x y).natAbs : Int) : Rat) ≤ c * c.abs * (dot x x * dot y y : Int)

/-- `Wide` in integers, given `c * |c|`, the inner product, and the product of the squares. -/
def wide (bound : Rat) (inner squares : Int) : Bool :=
  inner * inner.natAbs * bound.den ≤ bound.num * squares

theorem wide_sound {c x y} (h : wide (c * c.abs) (dot x y) (dot x x * dot y y)) : Wide c x y := by
  unfold Wide
  generalize c * c.abs = bound, dot x x * dot y y = squares at *
  have scaled := Rat.intCast_le_intCast.2 (of_decide_eq_true h)
  have positive : (0 : Rat) < (bound.den : Int) :=
    Rat.intCast_pos.2 (by have := bound.den_pos; omega)
  have whole : bound * ((bound.den : Int) : Rat) = bound.num := by
    conv => lhs; lhs; rw [← Rat.num_divInt_den bound, Rat.divInt_eq_div]
    grind
  rw [Rat.intCast_mul _ bound.den, Rat.intCast_mul bound.num, ← whole] at scaled
  exact Rat.le_of_mul_le_mul_right (by grind) positive

def withSquare (x : List Int) : List Int × Int := (x, dotFrom 0 x x)

def shaped (d : Nat) (S : List (List Int)) : Bool :=
  S.all fun x => x.length == d && 0 < dotFrom 0 x x

theorem shaped_sound {d S} (h : shaped d S) : ∀ x ∈ S, x.length = d ∧ 0 < dot x x := by
  simpa [shaped] using h

def check (d : Nat) (c : Rat) (size : Nat) (S : List (List Int)) : Bool :=
  let bound := c * c.abs
  S.length == size && shaped d S &&
    allPairs (fun x y => wide bound (dotFrom 0 x.1 y.1) (x.2 * y.2)) (S.map withSquare)

theorem sound {d c size} (S) (h : check d c size S) : HasSphericalCode d c size := by
  simp only [check, Bool.and_eq_true, beq_iff_eq, allPairs_iff, List.pairwise_map, withSquare,
    dotFrom_eq, Int.zero_add] at h
  exact ⟨S, h.1.1, shaped_sound h.1.2, h.2.imp wide_sound⟩

end Certlang.Kissing
