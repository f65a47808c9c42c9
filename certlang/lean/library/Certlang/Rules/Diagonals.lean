import Certlang.Explicit.LinEq
import Certlang.Tools.Lists
/-! A corner lies on three diagonals in progression. -/
namespace Certlang.Diagonals

/-- The points of the grid with `x - y = d`. -/
def diagonal (n d : Int) : List (Int × Int) :=
  (List.range (n - d.natAbs).toNat).map fun (i : Nat) => (i + max d 0, i + max (-d) 0)

theorem mem_diagonal {n d p} (h : p ∈ diagonal n d) :
    p.1 - p.2 = d ∧ 0 ≤ p.1 ∧ p.1 < n ∧ 0 ≤ p.2 ∧ p.2 < n := by
  simp only [diagonal, List.mem_map, List.mem_range] at h
  obtain ⟨i, hi, rfl⟩ := h
  omega

def check (n : Int) (size : Nat) (D : List Int) : Bool :=
  (D.map fun d => (n - d.natAbs).toNat).sum == size

theorem sound {n size D} (free : SolutionFree 1 1 D) (h : check n size D) :
    HasCornerFreeSet n size := by
  refine ⟨D.flatMap (diagonal n), by simpa [check, diagonal] using h, ?_, ?_, ?_⟩
  · refine List.pairwise_flatMap.2 ⟨fun d _ => nodup_map List.nodup_range (by grind), ?_⟩
    exact free.1.imp fun ne p hp p' hp' eq =>
      ne ((mem_diagonal hp).1.symm.trans (eq ▸ (mem_diagonal hp').1))
  · simp only [List.mem_flatMap]
    exact fun p ⟨d, _, hp⟩ => (mem_diagonal hp).2
  · simp only [List.mem_flatMap]
    rintro x y e ⟨d, hd, vertex⟩ ⟨d₁, h₁, beside⟩ ⟨d₂, h₂, above⟩
    have := mem_diagonal vertex; have := mem_diagonal beside; have := mem_diagonal above
    have := free.2 d₁ h₁ d₂ h₂ d hd
    omega

end Certlang.Diagonals
