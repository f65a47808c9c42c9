import Certlang.Explicit.DegDiam
import Certlang.Tools.Data
/-!
Cayley and voltage graphs. If maps of the graph onto itself take a few roots to every vertex, one
search from each root gives the diameter.

Nothing is proved of the group or of the searches. The checker tests the maps on every edge, and
that each vertex has a neighbour nearer to the root.
-/
namespace Certlang.Voltage

open DegDiam

/-- The number of steps from the nearest root, by a breadth-first search. -/
def depths (next : Nat → List Nat) (size : Nat) (roots : List Nat) : Array Nat := Id.run do
  let mut depth := roots.foldl (·.setIfInBounds · 0) (Array.replicate size size)
  let mut queue := roots.toArray
  for i in [0:size] do
    let some u := queue[i]? | break
    for v in next u do
      if depth.getD v 0 == size then
        depth := depth.setIfInBounds v (depth.getD u 0 + 1)
        queue := queue.push v
  return depth

def Central (near : Nat → List Nat) (size k root : Nat) : Prop := ∀ u < size, Within near k u root

def central (near : Nat → List Nat) (size k root : Nat) : Bool :=
  let depth := depths near size [root]
  (List.range size).all fun u => depth.getD u 0 ≤ k &&
    (u == root || (near u).any fun v => v < size && depth.getD v 0 < depth.getD u 0)

theorem central_sound {near size k root} (h : central near size k root) :
    Central near size k root := by
  simp only [central, List.all_eq_true, List.mem_range, Bool.and_eq_true, Bool.or_eq_true,
    decide_eq_true_eq, beq_iff_eq, List.any_eq_true] at h
  generalize depths near size [root] = depth at h
  suffices ∀ l, ∀ u < size, depth.getD u 0 ≤ l → Within near l u root from
    fun u hu => this k u hu (h u hu).1
  intro l
  induction l with
  | zero => exact fun u hu low => (h u hu).2.resolve_right fun ⟨_, _, _, _⟩ => by omega
  | succ l ih =>
    intro u hu low
    rcases (h u hu).2 with same | ⟨v, edge, hv, nearer⟩
    · exact Within.mono (k := 0) same (by omega)
    · exact ⟨v, by simp [edge], ih v hv (by omega)⟩

theorem within_map {near : Nat → List Nat} {size k u v} {f : Nat → Nat}
    (keeps : ∀ u < size, ∀ v ∈ near u, v < size ∧ f v ∈ near (f u)) (hu : u < size)
    (h : Within near k u v) : Within near k (f u) (f v) := by
  induction k generalizing u with
  | zero => exact congrArg f h
  | succ k ih =>
    obtain ⟨w, step, rest⟩ := h
    rcases List.mem_cons.1 step with rfl | edge
    · exact ⟨f w, by simp, ih hu rest⟩
    · exact ⟨f w, by simp [(keeps u hu w edge).2], ih (keeps u hu w edge).1 rest⟩

/-- `maps` holds each map with its inverse. -/
def checkGraph (d k size : Nat) (near : Nat → List Nat) (maps : List ((Nat → Nat) × (Nat → Nat)))
    (roots : List Nat) : Bool :=
  let depth := depths (fun u => maps.map (·.1 u)) size roots
  roots.all (central near size k) && (List.range size).all fun u =>
    ((near u).length ≤ d && (near u).all fun v => v < size && (near v).contains u) &&
    maps.all (fun f => f.2 u < size && f.1 (f.2 u) == u &&
      (near u).all fun v => (near (f.1 u)).contains (f.1 v)) &&
    (roots.contains u || maps.any fun f => depth.getD (f.2 u) 0 < depth.getD u 0)

theorem checkGraph_sound {d k size near maps roots} (h : checkGraph d k size near maps roots) :
    HasGraph d k size := by
  simp only [checkGraph, List.all_eq_true, List.mem_range, Bool.and_eq_true, Bool.or_eq_true,
    decide_eq_true_eq, beq_iff_eq, List.any_eq_true, List.contains_iff_mem] at h
  generalize depths _ size roots = depth at h
  obtain ⟨searches, h⟩ := h
  have every l : ∀ v < size, depth.getD v 0 < l → Central near size k v := by
    induction l with
    | zero => simp
    | succ l ih =>
      intro v hv low u hu
      rcases (h v hv).2 with root | ⟨f, hf, nearer⟩
      · exact central_sound (searches v root) u hu
      · have ⟨⟨hv', backV⟩, _⟩ := (h v hv).1.2 f hf
        have ⟨⟨hu', backU⟩, _⟩ := (h u hu).1.2 f hf
        rw [← backU, ← backV]
        exact within_map (fun x hx y edge => ⟨((h x hx).1.1.2 y edge).1,
          ((h x hx).1.2 f hf).2 y edge⟩) hu' (ih _ hv' (by omega) _ hu')
  exact ⟨near, fun u hu => (h u hu).1.1,
    fun u hu v hv => (every _ v hv (Nat.lt_succ_self _) u hu).walk⟩

/-- The elements are numbered from 0. `right g x` is `x g`, and `left g x` is `g x`. -/
structure Group where
  order : Nat
  right : Nat → Nat → Nat
  left : Nat → Nat → Nat

/-- The pair `(x, y)` has the number `x n + y`. -/
def semidirect (m n a : Nat) : Group :=
  let twists := (List.range m).foldl (fun t _ => t.push (t.back! * a % n)) #[1]
  let mul x g := (x / n + g / n) % m * n + (x % n * twists.getD (g / n) 0 + g % n) % n
  ⟨m * n, fun g x => mul x g, mul⟩

/-- Here `g` is the number of a row. -/
def tables (order : Nat) (right left : List (List Nat)) : Group :=
  let (right, left) := (arrays right, arrays left)
  ⟨order, entry right, entry left⟩

/-- An arc `[u, v, g]` joins `(u, x)` to `(v, x g)`. A generator `[g, h]` has the inverse `h`. -/
def check (d k size : Nat) (G : Group) (arcs generators : List (List Nat)) : Bool :=
  let bases := List.range (size / G.order)
  let out := (bases.map fun u => (arcs.filter (·.headD 0 == u)).map fun a =>
    (a.getD 1 0, a.getD 2 0)).toArray
  let table := ((List.range size).map fun u => (out.getD (u / G.order) []).map fun (v, g) =>
    v * G.order + G.right g (u % G.order)).toArray
  let move g := ((List.range size).map fun u => u - u % G.order + G.left g (u % G.order)).toArray
  let moves := generators.map fun g => (move (g.getD 0 0), move (g.getD 1 0))
  checkGraph d k size (table.getD · []) (moves.map fun f => ((f.1.getD · 0), (f.2.getD · 0)))
    (bases.map (· * G.order))

theorem sound {d k size} (G arcs generators) (h : check d k size G arcs generators) :
    HasGraph d k size := by
  unfold check at h
  exact checkGraph_sound h

end Certlang.Voltage
