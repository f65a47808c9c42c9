import Certlang.Statements
import Certlang.Tools.Bits
import Certlang.Tools.Data
import Certlang.Tools.Lists
/-! The rows of each square in turn. A square and a row, a column or another square fix a cell. -/
namespace Certlang.Mols

def cells (n : Nat) : List (Nat × Nat) := combine Prod.mk (List.range n) (List.range n)

/-- No two cells agree in both `f` and `g`. -/
def orthogonal (n : Nat) (f g : Nat → Nat → Nat) : Bool :=
  unseen 0 ((cells n).map fun (r, c) => f r c * n + g r c)

theorem orthogonal_sound {n f g r c r' c'} (h : orthogonal n f g) (hr : r < n) (hc : c < n)
    (hr' : r' < n) (hc' : c' < n) (hf : f r c = f r' c') (hg : g r c = g r' c') :
    r = r' ∧ c = c' := by
  simpa using eq_of_nodup_map (unseen_sound h).1 (r, c) (by simp [cells, hr, hc])
    (r', c') (by simp [cells, hr', hc']) (by simp [hf, hg])

def check (n size : Nat) (rows : List (List Nat)) : Bool :=
  let table := arrays rows
  let L s r c := entry table (s * n + r) c
  rows.length == size * n && (List.range size).all fun s =>
    (List.range n).all (fun r => (List.range n).all (L s r · < n)) &&
      orthogonal n (L s) (fun r _ => r) && orthogonal n (L s) (fun _ c => c) &&
      (List.range s).all fun t => orthogonal n (L s) (L t)

theorem sound {n size} (rows) (h : check n size rows) : HasOrthogonalSquares n size := by
  simp only [check, Bool.and_eq_true, List.all_eq_true, List.mem_range, decide_eq_true_eq] at h
  refine ⟨fun s r c => entry (arrays rows) (s * n + r) c, fun s hs r hr c hc => ?_⟩
  obtain ⟨⟨⟨labels, byRow⟩, byColumn⟩, bySquare⟩ := h.2 s hs
  refine ⟨labels r hr c hc, fun r' hr' c' hc' same => ?_⟩
  rintro (also | also | ⟨t, ht, also⟩)
  · exact orthogonal_sound byRow hr hc hr' hc' same also
  · exact orthogonal_sound byColumn hr hc hr' hc' same also
  · exact orthogonal_sound (bySquare t ht) hr hc hr' hc' same also

end Certlang.Mols
