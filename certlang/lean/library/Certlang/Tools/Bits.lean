/-! Sets as the bits of one number, on which both the kernel and compiled code are fast. -/
namespace Certlang

/-- The positions in `l` at which `p` holds. -/
def bits {α} (p : α → Bool) (l : List α) : Nat := l.foldr (fun x rest => 2 * rest + (p x).toNat) 0

theorem testBit_bits {α} (p : α → Bool) (l : List α) (i : Nat) :
    (bits p l).testBit i = l[i]?.any p := by
  induction l generalizing i with
  | nil => simp [bits]
  | cons x l ih =>
    have step : bits p (x :: l) = 2 * bits p l + (p x).toNat := rfl
    cases i with
    | zero => cases h : p x <;> simp [step, h]
    | succ i =>
      have : (2 * bits p l + (p x).toNat) / 2 = bits p l := by have := (p x).toNat_lt; omega
      simp [step, Nat.testBit_succ, this, ih]

/-- No number occurs twice, or is in `seen`. -/
def unseen (seen : Nat) : List Nat → Bool
  | [] => true
  | x :: l => let more := seen ||| 1 <<< x; more != seen && unseen more l

theorem unseen_sound {seen l} (h : unseen seen l) :
    l.Nodup ∧ ∀ x ∈ l, seen.testBit x = false := by
  induction l generalizing seen with
  | nil => simp
  | cons x l ih =>
    simp only [unseen, Bool.and_eq_true, bne_iff_ne, Nat.one_shiftLeft] at h
    have later := ih h.2
    simp only [Nat.testBit_or, Nat.testBit_two_pow] at later
    have : seen.testBit x = false := Bool.eq_false_iff.2 fun old =>
      h.1 (Nat.eq_of_testBit_eq fun i => by simp [Nat.testBit_two_pow]; grind)
    grind

end Certlang
