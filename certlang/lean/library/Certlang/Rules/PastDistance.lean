import Certlang.Rules.LinearCodes
/-!
Any linear outer code, by cases.

In a cell that does not separate three words, some two of them agree. The checker tries the three
choices in each cell, and solves for the differences of the words as it goes. Each branch must end
with two of the words equal.
-/
namespace Certlang.PastDistance

open Packed Linear

inductive Side | xy | xz | yz

/-- `y - x` and `z - x`. -/
structure Differences where
  first : Trits Nat
  second : Trits Nat

@[inline] def Differences.side (d : Differences) : Side → Trits Nat
  | .xy => d.first
  | .xz => d.second
  | .yz => sub d.first d.second

@[always_inline] instance : Packed Differences (Side × Nat) where
  get d i := get (d.side i.1) i.2
  zero := ⟨zero, zero⟩
  add d e := ⟨add d.first e.first, add d.second e.second⟩
  sub d e := ⟨sub d.first e.first, sub d.second e.second⟩
  get_zero := by rintro ⟨_ | _ | _, i⟩ <;> simp [Differences.side]
  get_add := by
    rintro d e ⟨_ | _ | _, i⟩ <;> simp only [Differences.side, get_add, get_sub]; grind only
  get_sub := by
    rintro d e ⟨_ | _ | _, i⟩ <;> simp only [Differences.side, get_sub]; grind only

theorem get_side (d : Differences) (s i) : get d (s, i) = get (d.side s) i := rfl

def differences (x y z : Nat → Trit) : Side × Nat → Trit
  | (.xy, i) => y i - x i
  | (.xz, i) => z i - x i
  | (.yz, i) => y i - z i

def basis (G : List (Trits Nat)) : List Differences := G.map (⟨·, zero⟩) ++ G.map (⟨zero, ·⟩)

theorem differences_inSpan {G x y z} (hx : InSpan G x) (hy : InSpan G y) (hz : InSpan G z) :
    InSpan (basis G) (differences x y z) := by
  have part (a b : Trit) (make : Trits Nat → Differences) (inside : ∀ g ∈ G, make g ∈ basis G)
      (eq : ∀ g, get (make g) = differences (fun _ => 0) (a * get g ·) (b * get g ·)) {w}
      (h : InSpan G w) : InSpan (basis G) (differences (fun _ => 0) (a * w ·) (b * w ·)) := by
    refine h.image (fun w => differences (fun _ => 0) (a * w ·) (b * w ·)) ?_
      fun g hg => eq g ▸ .member (inside g hg)
    rintro ⟨_ | _ | _, i⟩ w v g c h <;> simp only [differences, h i] <;> grind only
  refine InSpan.linear
    (part 1 0 (⟨·, zero⟩) (by simp +contextual [basis]) ?_ (hx.linear hy 2 1 fun _ => rfl))
    (part 0 1 (⟨zero, ·⟩) (by simp +contextual [basis]) ?_ (hx.linear hz 2 1 fun _ => rfl)) 1 1 ?_
  iterate 2
    intro g
    funext ⟨s, i⟩
    cases s <;> simp [get_side, Differences.side, differences]
  rintro ⟨_ | _ | _, i⟩ <;> simp only [differences] <;> grind only

def agreeing (s : Side) : List Nat → List Differences → List Differences
  | [], D => D
  | i :: cell, D => agreeing s cell (restrict (get · (s, i)) D)

theorem agreeing_sound {s cell D w} (h : InSpan D w) (zero : ∀ i ∈ cell, w (s, i) = 0) :
    InSpan (agreeing s cell D) w := by
  induction cell generalizing D with
  | nil => exact h
  | cons i cell ih =>
    have ⟨first, rest⟩ := List.forall_mem_cons.1 zero
    exact ih (h.restrict (linear_at (s, i)) first) rest

@[inline] def settled (D : List Differences) : Bool :=
  D.all (·.side .xy |>.isZero) || D.all (·.side .yz |>.isZero) || D.all (·.side .xz |>.isZero)

theorem sub_eq_zero : ∀ a b : Trit, a - b = 0 ↔ a = b := by decide

theorem settled_sound {D x y z} (h : settled D) (inside : InSpan D (differences x y z)) :
    Repeats x y z := by
  have zero s (h : D.all (·.side s |>.isZero)) i : differences x y z (s, i) = 0 :=
    inside.vanishes fun d hd => Trits.isZero_sound (List.all_eq_true.1 h d hd) i
  simp only [settled, Bool.or_eq_true, or_assoc] at h
  exact h.imp (fun h i => ((sub_eq_zero ..).1 (zero .xy h i)).symm) <| .imp
    (fun h i => (sub_eq_zero ..).1 (zero .yz h i)) fun h i =>
      ((sub_eq_zero ..).1 (zero .xz h i)).symm

/-- Two of the words already agree in the cell, so there is nothing to choose. -/
@[inline] def idle (cell : List Nat) (D : List Differences) : Bool :=
  let agree s := D.all fun d => cell.all fun i => !bit (d.side s).support i
  agree .xy || agree .yz || agree .xz

/-- At most `skips` more cells separate the words. -/
def search : (cells : List (List Nat)) → (skips : Nat) → List Differences → Bool
  | [], _, D => settled D
  | cell :: cells, skips, D => settled D ||
    if idle cell D then search cells skips D else
      search cells skips (agreeing .xy cell D) && search cells skips (agreeing .yz cell D) &&
      search cells skips (agreeing .xz cell D) && (skips == 0 || search cells (skips - 1) D)

theorem search_sound {cells skips D x y z} (h : search cells skips D)
    (inside : InSpan D (differences x y z)) (few : cells.countP (Separate x y z) ≤ skips) :
    Repeats x y z := by
  induction cells generalizing skips D with
  | nil => exact settled_sound h inside
  | cons cell cells ih =>
    rw [List.countP_cons] at few
    rcases Bool.or_eq_true_iff.1 h with done | h
    · exact settled_sound done inside
    split at h
    · exact ih h inside (by omega)
    simp only [Bool.or_eq_true, Bool.and_eq_true, beq_iff_eq] at h
    obtain ⟨⟨⟨xy, yz⟩, xz⟩, skip⟩ := h
    by_cases a : Agree x y cell
    · exact ih xy (agreeing_sound inside fun i hi => (sub_eq_zero ..).2 (a i hi).symm) (by omega)
    by_cases b : Agree y z cell
    · exact ih yz (agreeing_sound inside fun i hi => (sub_eq_zero ..).2 (b i hi)) (by omega)
    by_cases c : Agree x z cell
    · exact ih xz (agreeing_sound inside fun i hi => (sub_eq_zero ..).2 (c i hi).symm) (by omega)
    rw [if_pos (by simp [Separate, a, b, c])] at few
    exact ih (skip.resolve_left (by omega)) inside (by omega)

/-- In the first cell that does not separate the words, those that agree are named `x` and `y`. -/
def start : (cells : List (List Nat)) → (skips : Nat) → List Differences → Bool
  | [], _, D => settled D
  | cell :: cells, skips, D =>
    search cells skips (agreeing .xy cell D) && (skips == 0 || start cells (skips - 1) D)

theorem start_sound {cells skips G x y z} (h : start cells skips (basis G)) (hx : InSpan G x)
    (hy : InSpan G y) (hz : InSpan G z) (few : cells.countP (Separate x y z) ≤ skips) :
    Repeats x y z := by
  induction cells generalizing skips with
  | nil => exact settled_sound h (differences_inSpan hx hy hz)
  | cons cell cells ih =>
    rw [List.countP_cons] at few
    simp only [start, Bool.or_eq_true, Bool.and_eq_true, beq_iff_eq] at h
    have named {u v w} (hu : InSpan G u) (hv : InSpan G v) (hw : InSpan G w) (a : Agree u v cell)
        (same : Separate u v w = Separate x y z) : Repeats u v w :=
      search_sound h.1 (agreeing_sound (differences_inSpan hu hv hw)
        fun i hi => (sub_eq_zero ..).2 (a i hi).symm) (by rw [same]; omega)
    have flip (u v : Nat → Trit) cell : Agree u v cell ↔ Agree v u cell := by simp [Agree, eq_comm]
    by_cases a : Agree x y cell
    · exact named hx hy hz a rfl
    by_cases b : Agree y z cell
    · have := named hy hz hx b (by funext; simp only [Separate, flip _ x]; grind only)
      rcases this with h | h | h
      · exact .inr (.inl h)
      · exact .inr (.inr (h · |>.symm))
      · exact .inl (h · |>.symm)
    by_cases c : Agree x z cell
    · have := named hx hz hy c (by funext; simp only [Separate, flip z y]; grind only)
      rcases this with h | h | h
      · exact .inr (.inr h)
      · exact .inr (.inl (h · |>.symm))
      · exact .inl h
    rw [if_pos (by simp [Separate, a, b, c])] at few
    exact ih (h.2.resolve_left (by omega)) (by omega)

def cells (r N : Nat) : List (List Nat) := (List.range N).map fun p => List.range' (p * r) r

def check (r N k size : Nat) (rows : List (List Nat)) : Bool :=
  let G := rows.map Trits.ofRow
  3 ^ G.length == size && independent (cells r N).flatten G && start (cells r N) (k - 1) (basis G)

theorem sound {N k size} (r rows) (h : check r N k size rows) :
    HasSeparatingCode (3 ^ r) N k size := by
  simp only [check, Bool.and_eq_true, beq_iff_eq] at h
  obtain ⟨⟨rfl, free⟩, branches⟩ := h
  simpa [cells] using code (r := r) (k := k) (by simp [cells]) free
    fun x y z hx hy hz few => start_sound branches hx hy hz (by omega)

end Certlang.PastDistance
