import Certlang.Statements
import Certlang.Tools.Bits
/-! The colours of `1..N` in order. A class, shifted by any of its members, must miss itself. -/
namespace Certlang.Schur

def check (k N : Nat) (colours : List Nat) : Bool :=
  colours.length == N && colours.all (· < k) && colours.eraseDups.all fun c =>
    let members := bits (· == c) colours
    colours.zipIdx.all fun (c', i) => c' != c || members >>> (i + 1) &&& members == 0

theorem sound {k N} (colours) (h : check k N colours) : HasSchurColouring k N := by
  simp only [check, Bool.and_eq_true, beq_iff_eq, List.all_eq_true, decide_eq_true_eq,
    List.mem_eraseDups] at h
  obtain ⟨⟨rfl, few⟩, classes⟩ := h
  refine ⟨fun x => colours.getD (x - 1) 0, fun x _ _ => few _ ?_, ?_⟩
  · simp [show x - 1 < colours.length by omega]
  rintro (_ | i) (_ | j) hi hj inside ⟨first, second⟩ <;> try omega
  have shifted := classes (colours[i]'(by omega)) (by simp) (colours[i]'(by omega), i)
    (List.mem_zipIdx_iff_getElem?.2 (by simp))
  simp only [bne_self_eq_false, Bool.false_or, beq_iff_eq] at shifted
  have bit := congrArg (·.testBit j) shifted
  simp only [Nat.testBit_and, Nat.testBit_shiftRight, testBit_bits, Nat.zero_testBit] at bit
  simp only [show i + 1 + (j + 1) - 1 = i + 1 + j by omega, Nat.add_sub_cancel] at first second
  have : i < colours.length ∧ j < colours.length ∧ i + 1 + j < colours.length := by omega
  simp_all

end Certlang.Schur
