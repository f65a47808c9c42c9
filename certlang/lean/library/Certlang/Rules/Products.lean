import Certlang.Explicit.Words
/-! A product of valid sets of words is valid. -/
namespace Certlang

variable {α : Alphabet} {d e m n : Nat}

theorem Valid.product {A B : List Word} (hA : Valid α A) (hB : Valid α B)
    (width : ∀ x ∈ A, x.length = d) : Valid α (combine (· ++ ·) A B) := by
  refine ⟨nodup_combine hA.1 hB.1 fun x hx x' hx' _ _ _ _ eq => List.append_inj eq (by grind), ?_⟩
  simp only [mem_combine]
  rintro _ ⟨x, hx, x', hx', rfl⟩ _ ⟨y, hy, y', hy', rfl⟩ _ ⟨z, hz, z', hz', rfl⟩ related
  have ⟨left, right⟩ := related.split (by grind) (by grind)
  rw [hA.2 x hx y hy z hz left, hB.2 x' hx' y' hy' z' hz' right]

theorem HasCode.product (left : HasCode α d m) (right : HasCode α e n) :
    HasCode α (d + e) (m * n) := by
  obtain ⟨A, rfl, shapeA, validA⟩ := left
  obtain ⟨B, rfl, shapeB, validB⟩ := right
  refine ⟨_, length_combine, ?_, validA.product validB fun x hx => (shapeA x hx).1⟩
  simp only [mem_combine]
  rintro _ ⟨x, hx, y, hy, rfl⟩
  exact (shapeA x hx).append (shapeB y hy)

theorem HasCode.power (h : HasCode α d m) : ∀ k, HasCode α (d * k) (m ^ k)
  | 0 => ⟨[[]], by simp [IsWord, Valid]⟩
  | k + 1 => (h.power k).product h

/-- The same claim, with its numbers worked out. -/
theorem HasCode.computed (h : HasCode α d m) (same : (d == e && m == n) = true) :
    HasCode α e n := by
  grind

end Certlang
