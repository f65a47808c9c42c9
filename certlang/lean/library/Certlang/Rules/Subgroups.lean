import Certlang.Tools.Residues
/-!
A subgroup is a Shannon code if 0 is its only word with all entries among -1, 0 and 1
(Baumert and others 1971). A word is `k` free entries, and then one entry for each row of `checks`.
-/
namespace Certlang.Subgroup

open Residues

variable {q : Nat} [NeZero q]

def inner : List Nat → List (Fin q) → Fin q
  | c :: row, a :: x => Fin.ofNat q c * a + inner row x
  | _, _ => 0

theorem inner_step (row) {x z : List (Fin q)} (h : x.length = z.length) :
    inner row (step x z) = inner row x - inner row z := by
  induction row generalizing x z with
  | nil => simp only [inner]; grind
  | cons c row ih =>
    match x, z with
    | [], [] => simp only [step, List.zipWith, inner]; grind
    | a :: x, b :: z =>
      have := @ih x z (by simpa using h)
      simp only [step, List.zipWith_cons_cons, inner] at this ⊢
      rw [this]
      clear ih this
      grind

def short (q : Nat) [NeZero q] : List (Fin q) := [0, 1, -1]

theorem step_short {x y z : List (Fin q)} (h : Related (cycle q) (word x) (word y) (word z)) :
    (∀ e ∈ step x z, e ∈ short q) ∧ ((step x z).all (· == 0) → x = z) := by
  induction x generalizing y z with
  | nil => cases y <;> cases z <;> cases h; simp [step]
  | cons a x ih =>
    cases y <;> cases z <;> cases h
    rename_i b y c z first rest
    have ⟨entries, still⟩ := ih rest
    have near : a = c ∨ a + 1 = c ∨ c + 1 = a := by
      have one : (1 : Fin q).val = 1 % q := rfl
      simpa [Fin.ext_iff, Fin.val_add, one, or_assoc] using (Bool.and_eq_true_iff.1 first).2
    simp only [step, List.zipWith_cons_cons, List.all_cons, Bool.and_eq_true, beq_iff_eq,
      List.forall_mem_cons]
    refine ⟨⟨?_, entries⟩, fun h => ?_⟩
    · have : a - c = 0 ∨ a - c = 1 ∨ a - c = -1 := by clear ih entries still first; grind
      simpa [short] using this
    · rw [still h.2, show a = c by have := h.1; clear entries ih near still first; grind]

def check (q : Nat) [NeZero q] (d size k : Nat) (checks : List (List Nat)) : Bool :=
  k + checks.length == d && q ^ k == size &&
    (tuples (short q) k).all fun x => x.all (· == 0) || checks.any (inner · x ∉ short q)

theorem sound {d size} (k checks) (h : check q d size k checks) : HasCode (cycle q) d size := by
  simp only [check, Bool.and_eq_true, beq_iff_eq] at h
  obtain ⟨⟨rfl, rfl⟩, long⟩ := h
  refine ⟨(space q k).map fun x => word x ++ word (checks.map (inner · x)), by simp [space], ?_,
    nodup_map nodup_space ?_, ?_⟩
  all_goals simp only [List.forall_mem_map, mem_space]
  · rintro x rfl
    simpa [cycle] using (isWord_word x).append (isWord_word (checks.map (inner · x)))
  · exact fun x hx y hy eq => word_inj (List.append_inj eq (by simp [word, hx, hy])).1
  · intro x hx y hy z hz related
    have ⟨left, right⟩ := related.split (by simp [word, hx, hy]) (by simp [word, hx, hz])
    have ⟨entries, still⟩ := step_short left
    have tested := List.all_eq_true.1 long _ (mem_tuples.2 ⟨by simp [step, hx, hz], entries⟩)
    rcases Bool.or_eq_true_iff.1 tested with zero | far
    · rw [still zero]
    · obtain ⟨row, member, far⟩ := List.any_eq_true.1 far
      refine (of_decide_eq_true far ((step_short right).1 _ ?_)).elim
      rw [inner_step row (hx.trans hz.symm), step, List.zipWith_map, List.zipWith_self]
      exact List.mem_map.2 ⟨row, member, rfl⟩

end Certlang.Subgroup
