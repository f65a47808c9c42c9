import Certlang.Rules.Paraboloids
import Certlang.Tools.Table
/-!
The quadric `a x² + b y² + c z² = e` modulo an odd `q`.

If `p - d`, `p` and `p + d` lie on it, then `d` is isotropic and orthogonal to `p`. The Gram
determinant of `p`, `d` and an axis then gives a zero of `abc s² + e u²`, which has none but 0.
-/
namespace Certlang.Quadric

open Residues

variable {q : Nat} [NeZero q]

/-- The step `d` is 0 along the first axis. -/
theorem still {a b c e x y z dx dy dz : Fin q} (odd : ∀ t : Fin q, t + t = 0 → t = 0)
    (rootless : ∀ s u : Fin q, a * b * c * (s * s) + e * (u * u) = 0 → u = 0)
    (middle : a * (x * x) + b * (y * y) + c * (z * z) = e)
    (above : a * ((x + dx) * (x + dx)) + b * ((y + dy) * (y + dy)) + c * ((z + dz) * (z + dz)) = e)
    (below : a * ((x - dx) * (x - dx)) + b * ((y - dy) * (y - dy)) + c * ((z - dz) * (z - dz)) =
    e) :
    a * dx = 0 := by
  have isotropic : a * (dx * dx) + b * (dy * dy) + c * (dz * dz) = 0 :=
    odd _ (by clear odd rootless; grind)
  have orthogonal : a * (x * dx) + b * (y * dy) + c * (z * dz) = 0 :=
    odd _ (odd _ (by clear odd rootless isotropic; grind))
  refine rootless (y * dz - z * dy) _ ?_
  have gram : a * b * c * ((y * dz - z * dy) * (y * dz - z * dy)) +
      (a * (x * x) + b * (y * y) + c * (z * z)) * (a * dx * (a * dx)) =
      (a * (dx * dx) + b * (dy * dy) + c * (dz * dz)) * (a * (b * (y * y) + c * (z * z))) +
      (a * (x * dx) + b * (y * dy) + c * (z * dz)) *
        (a * (a * (x * dx) - b * (y * dy) - c * (z * dz))) := by
    clear odd rootless middle above below isotropic orthogonal; grind
  rw [middle, isotropic, orthogonal] at gram
  rw [gram]
  clear odd rootless middle above below isotropic orthogonal gram; grind

def heights (c t : Fin q) : List (Fin q) := (List.finRange q).filter fun z => c * (z * z) = t

def count (a b c e : Fin q) : Nat :=
  let all := List.finRange q
  let roots := tabulate q fun t => (heights c (.ofNat q t)).length
  let squares := all.map fun y => b * (y * y)
  (all.map fun x =>
    let rest := e - a * (x * x)
    (squares.map fun s => roots.get (rest - s).val).sum).sum

def check (size : Nat) (a b c e : Fin q) : Bool :=
  let all := List.finRange q
  let squares := all.map fun s => -(a * b * c * (s * s))
  count a b c e == size && all.all fun t => t = 0 ∨
    t + t ≠ 0 ∧ a * t ≠ 0 ∧ b * t ≠ 0 ∧ c * t ≠ 0 ∧ e * (t * t) ∉ squares

theorem sound {size} (a b c e : Fin q) (h : check size a b c e) :
    HasCode (progressions q) 3 size := by
  simp only [check, Bool.and_eq_true, beq_iff_eq, List.all_eq_true, List.mem_finRange, true_implies,
    decide_eq_true_eq, List.mem_map, true_and, not_exists] at h
  obtain ⟨rfl, units⟩ := h
  have zero t (h : ¬(t + t ≠ 0 ∧ a * t ≠ 0 ∧ b * t ≠ 0 ∧ c * t ≠ 0 ∧
    ∀ s, ¬-(a * b * c * (s * s)) = e * (t * t))) := (units t).resolve_right h
  have odd t (h : t + t = 0) := zero t (·.1 h)
  have rootless (k : Fin q) (same : k = a * b * c) (s u : Fin q)
    (h : k * (s * s) + e * (u * u) = 0) :=
    zero u (·.2.2.2.2 s (by clear units zero odd; grind))
  let all := List.finRange q
  have nodup : all.Nodup := List.nodup_finRange q
  refine ⟨all.flatMap fun x => all.flatMap fun y =>
    (heights c (e - a * (x * x) - b * (y * y))).map fun z => word [x, y, z], ?_, ?_, ?_, ?_⟩
  · simp [count, all, Function.comp_def]
  · simp only [List.mem_flatMap, List.mem_map]
    rintro _ ⟨x, _, y, _, z, _, rfl⟩
    exact isWord_word [x, y, z]
  · have inj {u v : List (Fin q)} : word u = word v ↔ u = v := ⟨word_inj, congrArg _⟩
    refine List.pairwise_flatMap.2 ⟨fun x _ => List.pairwise_flatMap.2 ⟨fun y _ =>
      nodup_map (nodup.filter _) (by simp [inj]), nodup.imp ?_⟩, nodup.imp ?_⟩
    · simp +contextual only [List.forall_mem_map, ne_eq, inj, List.cons.injEq]; simp +contextual
    · simp only [List.forall_mem_flatMap, List.forall_mem_map, ne_eq, inj]; simp +contextual
  simp only [List.mem_flatMap, List.mem_map, heights, List.mem_filter, decide_eq_true_eq]
  rintro _ ⟨x₁, _, y₁, _, z₁, ⟨_, above⟩, rfl⟩ _ ⟨x, _, y, _, z, ⟨_, middle⟩, rfl⟩
    _ ⟨x₂, _, y₂, _, z₂, ⟨_, below⟩, rfl⟩ related
  have ⟨steps, equal⟩ := Paraboloid.progression related
  have hx : x₁ = x + (x₁ - x) ∧ x₂ = x - (x₁ - x) := steps 0
  have hy : y₁ = y + (y₁ - y) ∧ y₂ = y - (y₁ - y) := steps 1
  have hz : z₁ = z + (z₁ - z) ∧ z₂ = z - (z₁ - z) := steps 2
  have on {x y z : Fin q} (h : c * (z * z) = e - a * (x * x) - b * (y * y)) :
      a * (x * x) + b * (y * y) + c * (z * z) = e ∧ b * (y * y) + a * (x * x) + c * (z * z) = e ∧
        c * (z * z) + b * (y * y) + a * (x * x) = e := by
    rw [h]
    clear h hx hy hz equal steps related above middle below rootless odd zero units
    refine ⟨?_, ?_, ?_⟩ <;> grind only
  rw [hx.1, hy.1, hz.1] at above
  rw [hx.2, hy.2, hz.2] at below
  have first := still odd (rootless _ rfl) (on middle).1 (on above).1 (on below).1
  have second := still odd (rootless _ (by ac_rfl)) (on middle).2.1 (on above).2.1 (on below).2.1
  have third := still odd (rootless _ (by ac_rfl)) (on middle).2.2 (on above).2.2 (on below).2.2
  refine congrArg word (equal ?_)
  simp [step, zero _ (·.2.1 first), zero _ (·.2.2.1 second), zero _ (·.2.2.2.1 third)]

end Certlang.Quadric
