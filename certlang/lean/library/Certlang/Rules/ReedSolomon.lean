import Certlang.Rules.Concatenation
import Certlang.Tools.Bits
import Certlang.Tools.Data
/-!
Two polynomials with `K` coefficients agree in at most `K - 1` places.

The field is given by its tables, and the laws that the proof uses are tested on them.
-/
namespace Certlang.ReedSolomon

structure Arithmetic (F : Type) where
  zero : F
  add : F → F → F
  neg : F → F
  mul : F → F → F

variable {F : Type} (R : Arithmetic F)

structure Arithmetic.Lawful : Prop where
  add_zero : ∀ a, R.add a R.zero = a
  mul_zero : ∀ a, R.mul a R.zero = R.zero
  add_neg : ∀ a, R.add a (R.neg a) = R.zero
  add_comm : ∀ a b, R.add a b = R.add b a
  add_assoc : ∀ a b c, R.add (R.add a b) c = R.add a (R.add b c)
  mul_add : ∀ a b c, R.mul a (R.add b c) = R.add (R.mul a b) (R.mul a c)
  mul_left_comm : ∀ a b c, R.mul a (R.mul b c) = R.mul b (R.mul a c)
  cancel : ∀ x a, x ≠ a → ∀ g g', R.add (R.mul x g) (R.neg (R.mul a g)) =
    R.add (R.mul x g') (R.neg (R.mul a g')) → g = g'

/-- Coefficients come constant term first. -/
def eval (x : F) : List F → F
  | [] => R.zero
  | c :: f => R.add c (R.mul x (eval x f))

/-- The quotient of `c :: f` by `X - a`, whatever `c` is. -/
def quotient (a : F) : List F → List F
  | [] => []
  | c :: f => eval R a (c :: f) :: quotient a f

/-- The place `none` is infinity, where the value is the leading coefficient. -/
def value (f : List F) : Option F → F
  | some x => eval R x f
  | none => f.getLastD R.zero

variable {R}

@[simp] theorem length_quotient (a f) : (quotient R a f).length = f.length := by
  induction f <;> simp_all [quotient]

theorem add_right_cancel (law : R.Lawful) {a b c} (h : R.add a c = R.add b c) : a = b := by
  simpa [law.add_assoc, law.add_neg, law.add_zero] using congrArg (R.add · (R.neg c)) h

theorem division (law : R.Lawful) (x a c f) :
    R.add (eval R x (c :: f)) (R.mul a (eval R x (quotient R a f))) =
      R.add (eval R a (c :: f)) (R.mul x (eval R x (quotient R a f))) := by
  have : Std.Associative R.add := ⟨law.add_assoc⟩
  have : Std.Commutative R.add := ⟨law.add_comm⟩
  induction f generalizing c with
  | nil => simp [eval, quotient, law.mul_zero]
  | cons d f ih =>
    rw [quotient, eval.eq_2 R x (eval R a _), ← ih d, eval.eq_2 R a c, eval.eq_2 R x c]
    conv => lhs; rw [ih d, law.mul_add a, law.mul_left_comm a x]
    rw [law.mul_add x]
    ac_rfl

theorem quotient_inj (law : R.Lawful) {a} {f g : List F}
    (h : quotient R a f = quotient R a g) : f = g := by
  induction f generalizing g <;> cases g <;>
    simp only [quotient, List.cons.injEq, reduceCtorEq] at h ⊢
  rename_i c f ih d g
  obtain rfl := ih h.2
  exact ⟨add_right_cancel law h.1, rfl⟩

theorem leading_quotient (law : R.Lawful) (a f) :
    (quotient R a f).getLast? = f.getLast? := by
  induction f with
  | nil => rfl
  | cons c f ih => cases f <;> simp_all [quotient, eval, law.mul_zero, law.add_zero]

/-- Polynomials that agree at `a` and at another place have quotients that agree there. -/
theorem quotients_agree (law : R.Lawful) {a c d f g place} (length : f.length = g.length)
    (first : eval R a (c :: f) = eval R a (d :: g)) (other : place ≠ some a)
    (second : value R (c :: f) place = value R (d :: g) place) :
    value R (quotient R a f) place = value R (quotient R a g) place := by
  have : Std.Associative R.add := ⟨law.add_assoc⟩
  have : Std.Commutative R.add := ⟨law.add_comm⟩
  cases place with
  | none =>
    simp only [value, List.getLastD_eq_getLast?, leading_quotient law] at second ⊢
    cases f <;> cases g <;> simp_all
  | some x =>
    have solved {u v w t} (h : R.add u v = R.add w t) : R.add (R.add t (R.neg v)) w = u := by
      have : R.add (R.add t (R.neg v)) w = R.add (R.add w t) (R.neg v) := by ac_rfl
      rw [this, ← h, law.add_assoc, law.add_neg, law.add_zero]
    have hf := solved (division law x a c f)
    have hg := solved (division law x a d g)
    rw [first] at hf
    exact law.cancel x a (by simpa using other) _ _
      (add_right_cancel law (hf.trans (Eq.trans second hg.symm)))

theorem eq_of_agree [DecidableEq F] (law : R.Lawful) {K} {f g : List F} {places : List (Option F)}
    (hf : f.length = K) (hg : g.length = K) (nodup : places.Nodup) (many : K ≤ places.length)
    (agree : ∀ p ∈ places, value R f p = value R g p) : f = g := by
  induction K generalizing f g places with
  | zero => simp_all
  | succ K ih =>
    match f, g with
    | c :: f, d :: g =>
      simp only [List.length_cons, Nat.add_right_cancel_iff] at hf hg
      by_cases finite : ∃ a, some a ∈ places
      · obtain ⟨a, ha⟩ := finite
        have first : eval R a (c :: f) = eval R a (d :: g) := agree _ ha
        obtain rfl : f = g := quotient_inj law (a := a) <| ih (places := places.erase (some a))
          (by simpa) (by simpa) (nodup.erase _) (by rw [List.length_erase_of_mem ha]; omega)
          fun p hp => have ⟨ne, hp⟩ := nodup.mem_erase_iff.1 hp
            quotients_agree law (hf.trans hg.symm) first ne (agree p hp)
        rw [add_right_cancel law first]
      · match places with
        | [none] => simp_all [value]
        | some a :: _ | _ :: some a :: _ => exact (finite ⟨a, by simp⟩).elim
        | none :: none :: _ => simp at nodup

theorem agreements_map {α} (u v : α → Nat) (l : List α) :
    agreements (l.map u) (l.map v) = (l.filter fun p => u p = v p).length := by
  induction l <;> simp only [List.map, agreements] <;> grind

/-! ### A field of `Q` elements, from its tables -/

variable (Q : Nat) [NeZero Q]

def tables (sums products : Array (Array Nat)) : Arithmetic (Fin Q) :=
  let negatives := sums.map (·.toList.idxOf 0)
  { zero := 0
    add a b := .ofNat Q (entry sums a b)
    neg a := .ofNat Q (negatives.getD a 0)
    mul a b := .ofNat Q (entry products a b) }

def lawful (R : Arithmetic (Fin Q)) : Bool :=
  let all := List.finRange Q
  all.all fun a => R.add a R.zero = a ∧ R.mul a R.zero = R.zero ∧ R.add a (R.neg a) = R.zero ∧
    all.all fun b => R.add a b = R.add b a ∧
      (a = b ∨ unseen 0 (all.map fun g => (R.add (R.mul a g) (R.neg (R.mul b g))).val)) ∧
      all.all fun c => R.add (R.add a b) c = R.add a (R.add b c) ∧
        R.mul a (R.add b c) = R.add (R.mul a b) (R.mul a c) ∧
        R.mul a (R.mul b c) = R.mul b (R.mul a c)

omit [NeZero Q] in
theorem lawful_sound {R : Arithmetic (Fin Q)} (h : lawful Q R) : R.Lawful := by
  simp only [lawful, List.all_eq_true, List.mem_finRange, true_implies, decide_eq_true_eq] at h
  have two a b := (h a).2.2.2 b
  have three a b c := (two a b).2.2 c
  exact ⟨(h · |>.1), (h · |>.2.1), (h · |>.2.2.1), (two · · |>.1), (three · · · |>.1),
    (three · · · |>.2.1), (three · · · |>.2.2), fun x a ne g g' eq =>
      eq_of_nodup_map (unseen_sound ((two x a).2.1.resolve_left ne)).1 g (by simp) g' (by simp)
        (by simp [eq])⟩

/-- The number `Q` stands for infinity. -/
def place (p : Nat) : Option (Fin Q) := if h : p < Q then some ⟨p, h⟩ else none

def check (N K : Nat) (sums products : List (List Nat)) (points : List Nat) : Bool :=
  lawful Q (tables Q (arrays sums) (arrays products)) && points.length == N && K ≤ N &&
    allPairs (· != ·) (points.map (place Q))

theorem sound (N K sums products points) (h : check Q N K sums products points) :
    HasSeparatingCode Q N (N - 3 * (K - 1)) (Q ^ K) := by
  simp only [check, Bool.and_eq_true, beq_iff_eq, decide_eq_true_eq, allPairs_iff, bne_iff_ne] at h
  obtain ⟨⟨⟨law, rfl⟩, enough⟩, nodup⟩ := h
  generalize tables Q (arrays sums) (arrays products) = R at law
  let word f := (points.map (place Q)).map fun p => (value R f p).val
  have close f (hf : f ∈ tuples (List.finRange Q) K) g (hg : g ∈ tuples (List.finRange Q) K)
      (many : K ≤ agreements (word f) (word g)) : f = g :=
    eq_of_agree (lawful_sound Q law) (mem_tuples.1 hf).1 (mem_tuples.1 hg).1
      (List.Pairwise.filter _ nodup) (agreements_map .. ▸ many)
      fun p hp => Fin.ext (by simpa using (List.mem_filter.1 hp).2)
  refine byDistance (S := (tuples (List.finRange Q) K).map word) ⟨by simp, ?_, ?_⟩ ?_
  · refine nodup_map (nodup_tuples (List.nodup_finRange Q) K) fun f hf g hg eq => close f hf g hg ?_
    rw [eq, agreements_map, List.filter_eq_self.2 (by simp)]
    simpa
  · simp only [List.forall_mem_map, word]
    simp
  · simp only [List.forall_mem_map]
    intro f hf g hg ne
    have := mt (close f hf g hg) (mt (congrArg word) ne)
    omega

end Certlang.ReedSolomon
