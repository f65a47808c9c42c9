import Certlang.Statements
/-!
Schur templates (Abbott and Hanson 1972, Rowley 2021).

Each number has a label. A label below `fresh` is a new colour. A number with the label `fresh`
takes the colour that the base gives to its level. Past the head, adding the width keeps the label
and adds 1 to the level, so both are given for `1..head + width` only.
-/
namespace Certlang

structure Template where
  head : Nat
  width : Nat
  fresh : Nat
  labels : Array Nat
  levels : Array Nat

namespace Template

variable (T : Template)

def index (x : Nat) : Nat := if x ≤ T.head then x - 1 else T.head + (x - T.head - 1) % T.width
def label (x : Nat) : Nat := T.labels.getD (T.index x) 0
def level (x : Nat) : Nat := T.levels.getD (T.index x) 0 + (x - T.head - 1) / T.width

theorem periodic {x} (wide : 0 < T.width) (past : T.head < x) :
    T.label (x + T.width) = T.label x ∧ T.level (x + T.width) = T.level x + 1 := by
  have shift : x + T.width - T.head - 1 = x - T.head - 1 + T.width := by omega
  have : T.index (x + T.width) = T.index x := by
    simp [index, shift, Nat.not_le.2 past, show ¬x + T.width ≤ T.head by omega]
  simp [label, level, this, shift, Nat.add_div_right _ wide, Nat.add_assoc]

/-- Three numbers of one label take their colour from the base, at levels that add up. -/
def Adds (x y : Nat) : Prop := T.label x = T.label y → T.label y = T.label (x + y) →
  T.label x = T.fresh ∧ T.level x + T.level y = T.level (x + y)
deriving Decidable

/-- Up to `N`, only the levels `1..p` are used. -/
def Fits (p N x : Nat) : Prop := T.label x ≤ T.fresh ∧
  (T.label x = T.fresh → 1 ≤ T.level x ∧ N < x + T.width * (p + 1 - T.level x))
deriving Decidable

def check (k p k' N : Nat) : Bool :=
  let start := List.range' 1 (T.head + T.width)
  0 < T.width && T.fresh + k ≤ k' && start.all fun x => T.Fits p N x && start.all (T.Adds x ·)

/-- What holds for the first numbers, and passes from `x` to `x + width`, holds for all. -/
theorem everywhere {P : Nat → Prop} (wide : 0 < T.width)
    (start : ∀ x, 1 ≤ x → x < 1 + (T.head + T.width) → P x)
    (step : ∀ x, T.head < x → P x → P (x + T.width)) (x) : 1 ≤ x → P x := by
  induction x using Nat.strongRecOn with | _ x ih =>
  intro positive
  by_cases early : x < 1 + (T.head + T.width)
  · exact start x positive early
  · have := step (x - T.width) (by omega) (ih _ (by omega) (by omega))
    rwa [Nat.sub_add_cancel (by omega)] at this

theorem sound {k p k' N} (base : HasSchurColouring k p) (h : T.check k p k' N) :
    HasSchurColouring k' N := by
  simp only [check, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true, List.mem_range'_1,
    and_imp] at h
  obtain ⟨⟨wide, few⟩, start⟩ := h
  have fits := T.everywhere wide (fun x a b => (start x a b).1) fun x past h => by
    simp only [Fits, T.periodic wide past] at h ⊢
    have := Nat.mul_le_mul_left T.width
      (show p + 1 - T.level x ≤ p + 1 - (T.level x + 1) + 1 by omega)
    rw [Nat.mul_succ] at this
    omega
  have adds := T.everywhere (P := fun x => ∀ y, 1 ≤ y → T.Adds x y) wide
    (fun x a b => T.everywhere wide (start x a b).2 fun y past h => by
      simp only [Adds, ← Nat.add_assoc, T.periodic wide past,
        T.periodic wide (show T.head < x + y by omega)] at h ⊢
      omega)
    fun x past h y hy => by
      have h := h y hy
      simp only [Adds, Nat.add_right_comm x T.width, T.periodic wide past,
        T.periodic wide (show T.head < x + y by omega)] at h ⊢
      omega
  have inside x (a : 1 ≤ x) (b : x ≤ N) (old : T.label x = T.fresh) :
      1 ≤ T.level x ∧ T.level x ≤ p := by
    have ⟨low, high⟩ := (fits x a).2 old
    refine ⟨low, Nat.le_of_not_lt fun over => ?_⟩
    rw [show p + 1 - T.level x = 0 by omega] at high
    omega
  obtain ⟨colour, bounded, free⟩ := base
  refine ⟨fun x => if T.label x = T.fresh then T.fresh + colour (T.level x) else T.label x, ?_, ?_⟩
  · intro x a b
    have := (fits x a).1; have := inside x a b; have := bounded (T.level x)
    grind
  · intro x y hx hy small
    have := (fits x hx).1; have := (fits y hy).1; have := (fits (x + y) (by omega)).1
    have := inside x hx (by omega); have := inside y hy (by omega)
    have := inside (x + y) (by omega) small
    have := adds x hx y hy; have := free (T.level x) (T.level y)
    clear start fits adds inside free bounded
    grind [Adds]

end Template
end Certlang
