import Certlang.Statements
import Certlang.Tools.Bits
/-! A list of blocks. Points are chosen one by one, with the blocks through them as bits. -/
namespace Certlang.Covering

/-- Any `t` more of these points lie in one of the blocks that are `left`. -/
def covers : (points : List Nat) → (t left : Nat) → Bool
  | _, 0, left => left != 0
  | [], _, _ => true
  | through :: points, t + 1, left => covers points t (left &&& through) &&
    covers points (t + 1) left

theorem covers_sound {through : Nat → Nat} {points T : List Nat} {left}
    (h : covers (points.map through) T.length left) (nodup : T.Nodup) (inside : T ⊆ points) :
    ∃ i, left.testBit i ∧ ∀ x ∈ T, (through x).testBit i := by
  have none {left} (h : (left != 0) = true) : ∃ i, Nat.testBit left i :=
    Nat.exists_testBit_of_ne_zero (by simpa using h)
  induction points generalizing T left with
  | nil =>
    obtain rfl := List.subset_nil.1 inside
    simpa using none h
  | cons p points ih =>
    match T, h with
    | [], h => simpa using none h
    | x :: rest, h =>
      simp only [List.map_cons, List.length_cons, covers, Bool.and_eq_true] at h
      by_cases chosen : p ∈ x :: rest
      · have length : ((x :: rest).erase p).length = rest.length := by
          simp [List.length_erase_of_mem chosen]
        have ⟨i, both, others⟩ := ih (length ▸ h.1) (nodup.erase p) fun y hy => by
          have := nodup.mem_erase_iff.1 hy
          simpa [this.1] using inside this.2
        simp only [Nat.testBit_and, Bool.and_eq_true, nodup.mem_erase_iff] at both others
        exact ⟨i, both.1, by grind⟩
      · exact ih (T := x :: rest) h.2 nodup fun y hy => by have := inside hy; grind

def check (v k t size : Nat) (B : List (List Nat)) : Bool :=
  B.length == size && B.all (·.length ≤ k) &&
    covers ((List.range v).map fun x => bits (·.contains x) B) t (2 ^ B.length - 1)

theorem sound {v k t size} (B) (h : check v k t size B) : HasCovering v k t size := by
  simp only [check, Bool.and_eq_true, beq_iff_eq, List.all_eq_true, decide_eq_true_eq] at h
  refine ⟨B, h.1.1, h.1.2, fun T length nodup inside => ?_⟩
  have ⟨i, hi, holds⟩ := covers_sound (length ▸ h.2) nodup fun x hx => by simp [inside x hx]
  have hi : i < B.length := by simpa using hi
  exact ⟨B[i], by simp, by simpa [testBit_bits, hi] using holds⟩

end Certlang.Covering
