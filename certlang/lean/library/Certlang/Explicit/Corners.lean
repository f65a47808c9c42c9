import Certlang.Statements
import Certlang.Tools.Sorted
/-! A sorted list of points with no corner, tested on each two points of a row. -/
namespace Certlang.Corners

def check (n : Int) (size : Nat) (S : List (Int × Int)) : Bool :=
  let keys := S.map fun p => p.1 * (2 * n) + p.2
  let tree := Tree.ofSorted keys
  S.length == size && increasing keys &&
    S.all (fun p => 0 ≤ p.1 ∧ p.1 < n ∧ 0 ≤ p.2 ∧ p.2 < n) && keys.all (tree.has ·) &&
    S.all fun p => S.all fun r =>
      p.2 != r.2 || p.1 == r.1 || !tree.has (p.1 * (2 * n) + (p.2 + (r.1 - p.1)))

theorem sound {n size} (S) (h : check n size S) : HasCornerFreeSet n size := by
  simp only [check, Bool.and_eq_true, beq_iff_eq, List.all_eq_true, List.forall_mem_map,
    decide_eq_true_eq] at h
  obtain ⟨⟨⟨⟨count, sorted⟩, inside⟩, members⟩, pairs⟩ := h
  refine ⟨S, count, nodup_of_increasing sorted, inside, fun x y e vertex beside above => ?_⟩
  have absent := pairs _ vertex _ beside
  have present := members _ above
  grind

end Certlang.Corners
