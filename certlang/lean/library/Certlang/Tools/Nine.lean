import Certlang.Tools.Trits
/-! Words of at most 64 symbols `a + b i` from the field of nine elements, where `i * i = -1`. -/
namespace Certlang

abbrev Nine := Trit × Trit

instance {p : Nine → Prop} [DecidablePred p] : Decidable (∀ x, p x) :=
  decidable_of_iff (∀ a b, p (a, b)) (by simp)

def Nine.times (l x : Nine) : Nine := (l.1 * x.1 - l.2 * x.2, l.1 * x.2 + l.2 * x.1)

def Nine.neg (x : Nine) : Nine := (-x.1, -x.2)

/-- The real parts and the imaginary parts, each as the two words of `Trits`. -/
structure Nines (N : Nat) where
  realSupport : UInt64
  realSign : UInt64
  imaginarySupport : UInt64
  imaginarySign : UInt64

namespace Nines

variable {N : Nat}

@[inline] def part (w : Nines N) : Bool → Trits UInt64
  | false => ⟨w.realSupport, w.realSign⟩
  | true => ⟨w.imaginarySupport, w.imaginarySign⟩

@[inline] def ofParts (a b : Trits UInt64) : Nines N := ⟨a.support, a.sign, b.support, b.sign⟩

@[inline] def widen (u : Trits UInt64) : Trits Nat := ⟨u.support.toNat, u.sign.toNat⟩

theorem widen_add (u v) : widen (u.add v) = (widen u).add (widen v) := by simp [widen, Trits.add]

theorem widen_sub (u v) : widen (u.sub v) = (widen u).sub (widen v) := by
  simp [widen, Trits.sub, Trits.add]

@[always_inline] instance : Packed (Nines N) (Fin N × Bool) where
  get w i := (widen (w.part i.2)).get i.1
  zero := ⟨0, 0, 0, 0⟩
  add u v := ofParts ((u.part false).add (v.part false)) ((u.part true).add (v.part true))
  sub u v := ofParts ((u.part false).sub (v.part false)) ((u.part true).sub (v.part true))
  get_zero := by rintro ⟨p, _ | _⟩ <;> simp [part, widen, Trits.get, trit]
  get_add := by
    rintro u v ⟨p, side⟩
    rw [← (Trits.get_add_sub ..).1, ← widen_add]
    cases side <;> rfl
  get_sub := by
    rintro u v ⟨p, side⟩
    rw [← (Trits.get_add_sub ..).2, ← widen_sub]
    cases side <;> rfl

/-- The number `a + 3b` stands for `a + b i`. -/
def ofRow (N : Nat) (row : List Nat) : Nines N :=
  let narrow (u : Trits Nat) : Trits UInt64 := ⟨.ofNat u.support, .ofNat u.sign⟩
  ofParts (narrow (.ofRow (row.map (· % 3)))) (narrow (.ofRow (row.map (· / 3))))

@[inline] def support (w : Nines N) : UInt64 := w.realSupport ||| w.imaginarySupport

end Nines

variable {N : Nat}

@[inline] def symbol (w : Fin N × Bool → Trit) (p : Fin N) : Nine := (w (p, false), w (p, true))

theorem symbol_eq_zero (w : Nines N) (p) :
    symbol (Packed.get w) p = (0, 0) ↔ w.support.toNat.testBit p = false := by
  show (trit w.realSupport.toNat w.realSign.toNat p,
    trit w.imaginarySupport.toNat w.imaginarySign.toNat p) = _ ↔ _
  simp only [trit, bit_eq, Nines.support, UInt64.toNat_or, Nat.testBit_or]
  generalize w.realSupport.toNat.testBit p = a, w.realSign.toNat.testBit p = b,
    w.imaginarySupport.toNat.testBit p = c, w.imaginarySign.toNat.testBit p = d
  revert a b c d; decide

@[inline] def withoutLowest (z : UInt64) : UInt64 := z &&& (z - 1)

/-- More than `count` bits are set. -/
def moreBits : (count : Nat) → UInt64 → Bool
  | 0, z => z != 0
  | count + 1, z => moreBits count (withoutLowest z)

/-- A quick test that nearly all words fail: no loop is needed to see that few bits are set. -/
@[inline] def moreThanSix (z : UInt64) : Bool :=
  (withoutLowest <| withoutLowest <| withoutLowest <| withoutLowest <| withoutLowest <|
    withoutLowest z) != 0

theorem testBit_pred {z i j : Nat} (less : i < j) (h : z.testBit i) :
    (z - 1).testBit j = z.testBit j := by
  induction j generalizing z i with
  | zero => omega
  | succ j ih =>
    rw [Nat.testBit_succ, Nat.testBit_succ]
    by_cases odd : z % 2 = 1
    · rw [show (z - 1) / 2 = z / 2 by omega]
    · cases i with
      | zero => simp [odd] at h
      | succ i =>
        rw [show (z - 1) / 2 = z / 2 - 1 by omega]
        exact ih (i := i) (by omega) (Nat.testBit_succ .. ▸ h)

theorem moreBits_complete {count z} {l : List (Fin N)} (sorted : l.Pairwise (· < ·))
    (set : ∀ p ∈ l, z.toNat.testBit p) (many : count < l.length) : moreBits count z := by
  induction l generalizing count z with
  | nil => simp at many
  | cons p l ih =>
    have ⟨first, rest⟩ := List.forall_mem_cons.1 set
    have nonzero : z ≠ 0 := by rintro rfl; simp at first
    cases count with
    | zero => simpa [moreBits]
    | succ count =>
      refine ih (count := count) sorted.of_cons (fun j hj => ?_) (by simpa using many)
      have one : 1 ≤ z := UInt64.le_iff_toNat_le.2 (Nat.pos_of_ne_zero (by
        intro h; simp [h] at first))
      rw [withoutLowest, UInt64.toNat_and, UInt64.toNat_sub_of_le _ _ one, Nat.testBit_and,
        UInt64.toNat_one,
        testBit_pred (List.rel_of_pairwise_cons sorted hj) first]
      simp [rest j hj]

end Certlang
