import Certlang.Statements
import Certlang.Tools.Sorted
/-! An increasing list with no solution of `ax + by = (a + b)z`, tested on each two members. -/
namespace Certlang

def SolutionFree (a b : Int) (S : List Int) : Prop :=
  S.Nodup ∧ ∀ x ∈ S, ∀ y ∈ S, ∀ z ∈ S, a * x + b * y = (a + b) * z → x = y ∧ y = z

namespace LinEq

def free (a b : Int) (S : List Int) : Bool :=
  let targets := S.map ((a + b) * ·)
  let tree := Tree.ofSorted (if a + b < 0 then targets.reverse else targets)
  increasing S && (S.length ≤ 1 || a + b != 0 && targets.all (tree.has ·) &&
    S.all fun x => S.all fun y => x == y || !tree.has (a * x + b * y))

theorem free_sound {a b S} (h : free a b S) : SolutionFree a b S := by
  simp only [free, Bool.and_eq_true, Bool.or_eq_true, List.all_eq_true, List.forall_mem_map,
    bne_iff_ne, beq_iff_eq, decide_eq_true_eq] at h
  refine ⟨nodup_of_increasing (key := id) (by simpa using h.1), fun x hx y hy z hz eq => ?_⟩
  rcases h.2 with short | ⟨⟨nonzero, members⟩, pairs⟩
  · match S, short, hx, hy, hz with
    | [_], _, hx, hy, hz => grind
  · obtain rfl : x = y := by simpa [eq, members z hz] using pairs x hx y hy
    exact ⟨rfl, Int.eq_of_mul_eq_mul_left nonzero (by grind)⟩

def check (a b n : Int) (size : Nat) (S : List Int) : Bool :=
  S.length == size && S.all (fun x => 1 ≤ x ∧ x ≤ n) && free a b S

theorem sound {a b n size} (S) (h : check a b n size S) : HasSolutionFreeSet a b n size := by
  simp only [check, Bool.and_eq_true, beq_iff_eq, List.all_eq_true, decide_eq_true_eq] at h
  exact ⟨S, h.1.1, (free_sound h.2).1, h.1.2, (free_sound h.2).2⟩

end LinEq
end Certlang
