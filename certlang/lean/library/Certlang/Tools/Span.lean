/-!
Linear algebra over the field of three elements.

A vector is a function from positions to trits. A checker holds it packed, in a type of its choice.
-/
namespace Certlang

abbrev Trit := Fin 3

@[simp] theorem Trit.units : ∀ a : Trit,
    0 * a = 0 ∧ a * 0 = 0 ∧ 1 * a = a ∧ 0 + a = a ∧ a - 0 = a ∧ a - a = 0 := by decide

class Packed (V : Type) (ι : outParam Type) where
  get : V → ι → Trit
  zero : V
  add : V → V → V
  sub : V → V → V
  get_zero : ∀ i, get zero i = 0
  get_add : ∀ u v i, get (add u v) i = get u i + get v i
  get_sub : ∀ u v i, get (sub u v) i = get u i - get v i

namespace Packed

attribute [simp] get_zero get_add get_sub

variable {V W ι κ : Type} [Packed V ι] [Packed W κ]

/-- `v + c g`. -/
@[inline] def plus (v : V) (c : Trit) (g : V) : V :=
  if c.val = 0 then v else if c.val = 1 then add v g else sub v g

@[simp] theorem get_plus (v g : V) (c i) : get (plus v c g) i = get v i + c * get g i := by
  simp only [plus, apply_ite (get · i), get_add, get_sub]
  generalize get v i = a, get g i = b
  revert a b c; decide

def InSpan : List V → (ι → Trit) → Prop
  | [], w => ∀ i, w i = 0
  | g :: G, w => ∃ c v, InSpan G v ∧ ∀ i, w i = v i + c * get g i

variable {G : List V} {w x y : ι → Trit}

theorem InSpan.linear (hx : InSpan G x) (hy : InSpan G y) (a b : Trit)
    (h : ∀ i, w i = a * x i + b * y i) : InSpan G w := by
  induction G generalizing w x y with
  | nil => intro i; simp [h, hx i, hy i]
  | cons g G ih =>
    obtain ⟨c, u, hu, hx⟩ := hx
    obtain ⟨e, v, hv, hy⟩ := hy
    refine ⟨a * c + b * e, _, ih hu hv fun _ => rfl, fun i => ?_⟩
    rw [h, hx, hy]
    clear ih h hx hy
    grind

theorem InSpan.zero (h : ∀ i, w i = 0) : InSpan G w := by
  induction G with
  | nil => exact h
  | cons g G ih => exact ⟨0, w, ih, by simp⟩

theorem InSpan.member {g} (h : g ∈ G) : InSpan G (get g) := by
  induction h with
  | head => exact ⟨1, _, .zero fun _ => rfl, by simp⟩
  | tail _ _ ih => exact ⟨0, _, ih, by simp⟩

def Linear (φ : (ι → Trit) → Trit) : Prop :=
  ∀ w v g c, (∀ i, w i = v i + c * g i) → φ w = φ v + c * φ g

theorem linear_at (i : ι) : Linear (· i) := fun _ _ _ _ h => h i

theorem Linear.zero {φ} (linear : Linear φ) (h : ∀ i, w i = 0) : φ w = 0 :=
  (by decide : ∀ a : Trit, a = a + 1 * a → a = 0) _ (linear w w w 1 (by simp [h]))

/-- A linear map takes the span to where it takes the generators. -/
theorem InSpan.image {H : List W} (h : InSpan G w) (Φ : (ι → Trit) → κ → Trit)
    (linear : ∀ k, Linear (Φ · k)) (generators : ∀ g ∈ G, InSpan H (Φ (get g))) :
    InSpan H (Φ w) := by
  induction G generalizing w with
  | nil => exact .zero fun k => (linear k).zero h
  | cons g G ih =>
    obtain ⟨c, v, hv, h⟩ := h
    have ⟨first, rest⟩ := List.forall_mem_cons.1 generators
    exact (ih hv rest).linear first 1 c fun k => by simpa using linear k _ _ _ _ h

theorem InSpan.vanishes (h : InSpan G w) {i} (generators : ∀ g ∈ G, get g i = 0) : w i = 0 :=
  h.image (H := ([] : List V)) (fun w _ => w i) (fun _ => linear_at i)
    (fun g hg _ => generators g hg) i

/-- Generators of the part of the span on which `f` is 0: one step of Gaussian elimination. -/
@[specialize] def restrict (f : V → Trit) : List V → List V
  | [] => []
  | b :: G =>
    let pivot := f b
    if pivot.val = 0 then b :: restrict f G else clear pivot b G
where
  @[specialize] clear (pivot : Trit) (b : V) : List V → List V
    | [] => []
    | g :: G =>
      let c := f g
      (if c.val = 0 then g else if c = pivot then sub g b else add g b) :: clear pivot b G

theorem InSpan.restrict (h : InSpan G w) {φ} (linear : Linear φ) (zero : φ w = 0) :
    InSpan (restrict (fun g => φ (get g)) G) w := by
  induction G generalizing w with
  | nil => exact h
  | cons b G ih =>
    obtain ⟨c, v, hv, h⟩ := h
    rw [show φ w = _ from linear _ _ _ _ h] at zero
    simp only [Packed.restrict, Fin.val_eq_zero_iff]
    split <;> rename_i pivot
    · exact ⟨c, v, ih hv (by simpa [pivot] using zero), h⟩
    · let Φ (v : ι → Trit) i := v i - φ v * φ (get b) * get b i
      have cleared :
        ∀ (G : List V), ∀ g ∈ G, ∃ g' ∈ restrict.clear (fun g => φ (get g)) (φ (get b)) b G,
          get g' = Φ (get g) := fun G g hg => by
        induction hg with
        | tail _ _ ih => exact ih.imp fun _ h => ⟨.tail _ h.1, h.2⟩
        | head =>
          refine ⟨_, .head _, funext fun i => ?_⟩
          simp only [Φ, apply_ite (get · i), get_add, get_sub]
          exact (by decide : ∀ p c x y : Trit, p ≠ 0 →
            (if c.val = 0 then x else if c = p then x - y else x + y) = x - c * p * y) _ _ _ _ pivot
      have same : w = Φ v := funext fun i => (h i).trans <|
        (by decide : ∀ p e c x y : Trit, p ≠ 0 → e + c * p = 0 → x + c * y = x - e * p * y)
          _ _ _ _ _ pivot zero
      refine same ▸ hv.image Φ (fun i w v g c h => ?_) fun g hg => ?_
      · simp only [Φ, linear _ _ _ _ h, h i]
        grind only
      · obtain ⟨g', member, eq⟩ := cleared G g hg
        exact eq ▸ .member member

theorem InSpan.split {A B : List V} (h : InSpan (A ++ B) w) :
    ∃ u v, InSpan A u ∧ InSpan B v ∧ ∀ i, w i = u i + v i := by
  induction A generalizing w with
  | nil => exact ⟨fun _ => 0, w, fun _ => rfl, h, by simp⟩
  | cons g A ih =>
    obtain ⟨c, rest, inside, eq⟩ := h
    obtain ⟨u, v, hu, hv, sum⟩ := ih inside
    exact ⟨_, v, ⟨c, u, hu, fun _ => rfl⟩, hv, fun i => by rw [eq, sum]; grind only⟩

@[specialize] def vectors : List V → List V
  | [] => [zero]
  | g :: G => (vectors G).flatMap fun v => (List.finRange 3).map (plus v · g)

theorem mem_vectors (h : InSpan G w) : ∃ u ∈ vectors G, ∀ i, get u i = w i := by
  induction G generalizing w with
  | nil => exact ⟨zero, by simp [vectors], fun i => by simp [h i]⟩
  | cons g G ih =>
    obtain ⟨c, v, hv, eq⟩ := h
    obtain ⟨u, member, hu⟩ := ih hv
    exact ⟨plus u c g, List.mem_flatMap.2 ⟨u, member, List.mem_map.2 ⟨c, by simp, rfl⟩⟩,
      by simp [hu, eq]⟩

@[specialize] def branches (p : V → Bool) : List V → V → Bool
  | [], start => p start
  | g :: G, start => branches p G start && branches p G (add start g) && branches p G (sub start g)

theorem branches_sound {p : V → Bool} {start} (h : branches p G start) (hw : InSpan G w) :
    ∃ u, p u ∧ ∀ i, get u i = get start i + w i := by
  induction G generalizing start w with
  | nil => exact ⟨start, h, fun i => by simp [hw i]⟩
  | cons g G ih =>
    obtain ⟨c, v, hv, hw⟩ := hw
    have : branches p G (plus start c g) := by
      simp only [branches, Bool.and_eq_true, plus] at h ⊢
      (repeat' split) <;> simp [h]
    refine (ih this hv).imp fun u h => ⟨h.1, fun i => ?_⟩
    rw [h.2, hw, get_plus]
    grind only

/-- `p` holds for `start` plus each vector of the span. The span of the first generators is listed,
so that the innermost loop is a plain one. -/
@[inline] def every (p : V → Bool) (G : List V) (start : V) : Bool :=
  let first := vectors (G.take 5)
  branches (fun v => first.all fun u => p (add v u)) (G.drop 5) start

theorem every_sound {p : V → Bool} {start} (h : every p G start) (hw : InSpan G w) :
    ∃ u, p u ∧ ∀ i, get u i = get start i + w i := by
  obtain ⟨x, y, hx, hy, sum⟩ := InSpan.split ((List.take_append_drop 5 G).symm ▸ hw)
  unfold every at h
  obtain ⟨v, passed, hv⟩ := branches_sound h hy
  obtain ⟨u, member, hu⟩ := mem_vectors hx
  exact ⟨add v u, List.all_eq_true.1 passed u member, fun i => by
    rw [get_add, hv, hu, sum]; grind only⟩

theorem every_zero {p : V → Bool} (h : every p G zero) (hw : InSpan G w) : ∃ u, p u ∧ get u = w :=
  (every_sound h hw).imp fun _ h => ⟨h.1, funext fun i => by simp [h.2]⟩

end Packed
end Certlang
