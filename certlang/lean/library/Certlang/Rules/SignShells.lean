import Std.Data.HashSet
import Certlang.Explicit.Kissing
/-!
Orbits and sign shells of spherical codes.

The code is the union of the orbits of some seeds under signed permutations, which the checker
lists. Since these keep inner products, it is enough to test each seed against the members of its
own orbit and of the earlier ones.
-/
namespace Certlang.Orbits

open Kissing

/-- For each coordinate of the image, the coordinate that it comes from, and its sign. -/
abbrev Move := List (Nat × Int)

/-- The entry `±(i + 1)` stands for `± x[i]`. -/
def moves (rows : List (List Int)) : List Move := rows.map (·.map fun e => (e.natAbs - 1, e.sign))

def act (g : Move) (x : List Int) : List Int :=
  let x := x.toArray
  g.map fun (i, sign) => sign * x.getD i 0

def isometry (d : Nat) (g : Move) : Bool :=
  (g.map (·.1)).isPerm (List.range d) && g.all fun (_, sign) => sign * sign == 1

theorem sum_perm {A B : List Int} (h : A.Perm B) : A.sum = B.sum := by
  induction h <;> grind

theorem dot_act {d g x y} (h : isometry d g) (hx : x.length = d) (hy : y.length = d) :
    dot (act g x) (act g y) = dot x y := by
  simp only [isometry, Bool.and_eq_true, List.isPerm_iff, List.all_eq_true, beq_iff_eq] at h
  have left : List.zipWith (· * ·) (act g x) (act g y) =
      (g.map (·.1)).map fun i => x.getD i 0 * y.getD i 0 := by
    simp only [act, List.zipWith_map, List.zipWith_self, List.map_map]
    refine List.map_congr_left fun p hp => ?_
    have := h.2 p hp
    simp
    grind
  have right : List.zipWith (· * ·) x y = (List.range d).map fun i => x.getD i 0 * y.getD i 0 :=
    List.ext_getElem (by simp [hx, hy]) (by grind)
  rw [dot, dot, left, right]
  exact sum_perm (h.1.map _)

/-- `Wide`, or the same vector. -/
def Fine (c : Rat) (x y : List Int) : Prop := x = y ∨ Wide c x y

theorem Fine.symm {c x y} (h : Fine c x y) : Fine c y x := by
  have : dot y x = dot x y := by rw [dot, dot, List.zipWith_comm_of_comm Int.mul_comm]
  simpa [Fine, Wide, this, eq_comm, Int.mul_comm (dot y y), Rat.mul_comm (dot y y : Int)] using h

def mix (sum : UInt64) : List Int → UInt64
  | [] => sum
  | a :: x => mix ((sum ^^^ sum >>> 29) * 0x9E3779B97F4A7C15 + a.toInt64.toUInt64) x

/-- Several times as fast as the general hash of a list. -/
local instance : Hashable (List Int) := ⟨mix 0⟩

def distinct (S : List (List Int)) : List (List Int) := (Std.HashSet.ofList S).toList

@[simp] theorem mem_distinct {x S} : x ∈ distinct S ↔ x ∈ S := by simp [distinct]

/-- Add the images under each move in turn. Python repeats the moves until nothing is missing. -/
def grow (S : List (List Int)) (g : Move) : List (List Int) := distinct (S ++ S.map (act g))

/-- Every member is an image of a member. -/
def closed (gs : List Move) (S : List (List Int)) : Bool :=
  let members := Std.HashSet.ofList S
  gs.all fun g =>
    let back := (g.zipIdx.mergeSort (·.1.1 ≤ ·.1.1)).map fun ((_, sign), j) => (j, sign)
    S.all fun y => let x := act back y; members.contains x && act g x == y

theorem closed_sound {gs S g y} (h : closed gs S) (hg : g ∈ gs) (hy : y ∈ S) :
    y ∈ S.map (act g) := by
  simp only [closed, List.all_eq_true, Bool.and_eq_true, beq_iff_eq, Std.HashSet.contains_ofList,
    List.contains_iff_mem] at h
  exact List.mem_map.2 ⟨_, h g hg y hy⟩

theorem spreads {d c} {gs : List Move} {T : List (List Int)} (keep : ∀ g ∈ gs, isometry d g)
    (width : ∀ y ∈ T, y.length = d) (onto : ∀ g ∈ gs, ∀ y ∈ T, y ∈ T.map (act g)) {S}
    (start : ∀ x ∈ S, x.length = d ∧ ∀ y ∈ T, Fine c x y) :
    ∀ x ∈ gs.foldl grow S, x.length = d ∧ ∀ y ∈ T, Fine c x y := by
  refine List.foldlRecOn (motive := fun S => ∀ x ∈ S, x.length = d ∧ ∀ y ∈ T, Fine c x y)
    gs grow start fun S ih g hg => ?_
  simp only [grow, mem_distinct, List.forall_mem_append, List.forall_mem_map]
  refine ⟨ih, fun x hx => ⟨?_, fun _ image => ?_⟩⟩
  · simpa [act] using (List.isPerm_iff.1 (Bool.and_eq_true_iff.1 (keep g hg)).1).length_eq
  · obtain ⟨y, hy, rfl⟩ := List.mem_map.1 (onto g hg _ image)
    have ⟨wx, fine⟩ := ih x hx
    have wy := width y hy
    refine (fine y hy).imp (congrArg _) fun wide => ?_
    rwa [Wide, dot_act (keep g hg) wx wy, dot_act (keep g hg) wx wx, dot_act (keep g hg) wy wy]

def orbit (word : List Move) (seed : List Int) : List (List Int) := word.foldl grow [seed]

/-- Each member of an orbit passes against its own seed and the later ones. -/
def seedsPass (bound : Rat) : List (List Int × List (List Int)) → Bool
  | [] => true
  | (seed, own) :: later =>
    let seeds := (seed :: later.map (·.1)).map withSquare
    own.all (fun y => let square := dotFrom 0 y y
      seeds.all fun s => wide bound (dotFrom 0 s.1 y) (s.2 * square) || s.1 == y) &&
    seedsPass bound later

theorem seedsPass_sound {c} {f : List Int → List (List Int)} {seeds : List (List Int)}
    (h : seedsPass (c * c.abs) (seeds.map fun s => (s, f s))) :
    ∀ s ∈ seeds, ∀ t ∈ seeds, (∀ y ∈ f t, Fine c s y) ∨ ∀ x ∈ f s, Fine c t x := by
  induction seeds with
  | nil => simp
  | cons s seeds ih =>
    rw [List.map_cons, seedsPass, Bool.and_eq_true] at h
    have first : ∀ t ∈ s :: seeds, ∀ y ∈ f s, Fine c t y := fun t ht y hy => by
      have := List.all_eq_true.1 (List.all_eq_true.1 h.1 y hy) (withSquare t)
        (List.mem_map_of_mem (by simpa using ht))
      simp only [withSquare, dotFrom_eq, Int.zero_add, Bool.or_eq_true, beq_iff_eq] at this
      exact this.symm.imp id wide_sound
    intro u hu t ht
    rcases List.mem_cons.1 hu with rfl | hu'
    · exact .inr (first t ht)
    rcases List.mem_cons.1 ht with rfl | ht
    · exact .inl (first u hu)
    exact ih h.2 u hu' t ht

def check (d : Nat) (c : Rat) (size rounds : Nat) (rows seeds : List (List Int)) : Bool :=
  let gs := moves rows
  let orbits := seeds.map fun s => (s, orbit (List.replicate rounds gs).flatten s)
  let S := distinct (orbits.flatMap (·.2))
  S.length == size && shaped d S && shaped d seeds && gs.all (isometry d) &&
    orbits.all (closed gs ·.2) && seedsPass (c * c.abs) orbits

theorem sound {d c size} (rounds rows seeds) (h : check d c size rounds rows seeds) :
    HasSphericalCode d c size := by
  simp only [check, Bool.and_eq_true, beq_iff_eq, List.flatMap_map, List.all_map,
    Function.comp_def, List.all_eq_true] at h
  have letters : ∀ g ∈ (List.replicate rounds (moves rows)).flatten, g ∈ moves rows := by
    simp +contextual [List.mem_flatten]
  generalize (List.replicate rounds (moves rows)).flatten = word at h letters
  obtain ⟨⟨⟨⟨⟨count, shape⟩, seedShape⟩, keep⟩, closure⟩, pass⟩ := h
  have shape := shaped_sound shape
  have spread s (hs : s ∈ seeds) t (ht : t ∈ seeds) (h : ∀ y ∈ orbit word t, Fine c s y) :=
    spreads (c := c) (gs := word) (T := orbit word t) (S := [s]) (fun g hg => keep g (letters g hg))
      (fun y hy => (shape y (by simpa using ⟨t, ht, hy⟩)).1)
      (fun g hg _ => closed_sound (closure t ht) (letters g hg))
      (by simpa using ⟨(shaped_sound seedShape s hs).1, h⟩)
  refine ⟨_, count, shape, Std.HashSet.distinct_toList.imp_of_mem fun {x y} hx hy ne => ?_⟩
  obtain ⟨s, hs, hx⟩ := List.mem_flatMap.1 (mem_distinct.1 hx)
  obtain ⟨t, ht, hy⟩ := List.mem_flatMap.1 (mem_distinct.1 hy)
  refine Or.resolve_left (?_ : Fine c x y) (by simpa using ne)
  rcases seedsPass_sound pass s hs t ht with h | h
  · exact (spread s hs t ht h x hx).2 y hy
  · exact ((spread t ht s hs h y hy).2 x hx).symm

end Certlang.Orbits
