import Std.Data.HashSet
import Certlang.Tools.Residues
/-!
Paraboloids: the points `(x, y, A(x) - B(y))` modulo `q`, for lists `A` and `B` of quadratic forms.

A progression over `x - d`, `x`, `x + d` needs a zero of the forms at `d`. So it is enough that
`2A` and `2B` share a value only at `x = y = 0`, and the checker lists the values of both.
No extension field is needed, since a form over one is a list of forms over its prime field.
-/
namespace Certlang.Paraboloid

open Residues

variable {q : Nat} [NeZero q]

/-- A form is a row of numbers. Each three of them, `c i j`, stand for the term `c x[i] x[j]`. -/
def eval (x : Array (Fin q)) (sum : Fin q) : List Nat → Fin q
  | c :: i :: j :: rest => eval x (sum + Fin.ofNat q c * x.getD i 0 * x.getD j 0) rest
  | _ => sum

theorem parallelogram {x y z d : Array (Fin q)} (form) (s t u v : Fin q)
    (h : ∀ i, x.getD i 0 = y.getD i 0 + d.getD i 0 ∧ z.getD i 0 = y.getD i 0 - d.getD i 0)
    (start : s + u = t + t + (v + v)) :
    eval x s form + eval z u form =
      eval y t form + eval y t form + (eval d v form + eval d v form) := by
  match form with
  | c :: i :: j :: rest =>
    refine parallelogram rest _ _ _ _ h ?_
    rw [(h i).1, (h i).2, (h j).1, (h j).2]
    grind
  | [] | [_] | [_, _] => exact start

omit [NeZero q] in
theorem middle {a b c : Fin q} (h : (progressions q).related a b c) : a + c = b + b :=
  Fin.ext (by simpa [progressions, Fin.val_add, Nat.two_mul] using h)

theorem progression {x y z : List (Fin q)}
    (h : Related (progressions q) (word x) (word y) (word z)) :
    (∀ i, x.getD i 0 = y.getD i 0 + (step x y).getD i 0 ∧
      z.getD i 0 = y.getD i 0 - (step x y).getD i 0) ∧ ((step x y).all (· == 0) → x = z) := by
  induction x generalizing y z with
  | nil =>
    cases y <;> cases z <;> cases h
    simp only [step, List.zipWith, List.getD_nil]
    grind
  | cons a x ih =>
    cases y <;> cases z <;> cases h
    rename_i b y c z first rest
    have first := middle first
    have ⟨entries, still⟩ := ih rest
    simp only [step, List.zipWith_cons_cons, List.all_cons, Bool.and_eq_true, beq_iff_eq]
    refine ⟨?_, fun h => by rw [still h.2, show a = c by have := h.1; clear entries ih; grind]⟩
    rintro (_ | i)
    · simp only [List.getD_cons_zero]; clear entries ih; grind
    · exact entries i

def doubled (forms : List (List Nat)) (x : List (Fin q)) : List (Fin q) :=
  let x := x.toArray
  forms.map fun form => let v := eval x 0 form; v + v

def anisotropic (q : Nat) [NeZero q] (m n : Nat) (forms : List (List Nat × List Nat)) : Bool :=
  let (A, B) := (forms.map (·.1), forms.map (·.2))
  let values := Std.HashSet.ofList ((space q n).map fun y => (y.all (· == 0), doubled B y))
  (space q m).all fun x => let value := doubled A x
    !values.contains (false, value) && (x.all (· == 0) || !values.contains (true, value))

theorem anisotropic_sound {m n forms x y} (h : anisotropic q m n forms) (hx : x ∈ space q m)
    (hy : y ∈ space q n) (same : doubled (forms.map (·.1)) x = doubled (forms.map (·.2)) y) :
    x.all (· == 0) ∧ y.all (· == 0) := by
  have both := List.all_eq_true.1 h x hx
  have present : (y.all (· == 0), doubled (forms.map (·.2)) y) ∈
      (space q n).map fun y => (y.all (· == 0), doubled (forms.map (·.2)) y) :=
    List.mem_map_of_mem hy
  simp only [Std.HashSet.contains_ofList, same, Bool.and_eq_true, Bool.or_eq_true,
    Bool.not_eq_true', List.contains_eq_mem, decide_eq_false_iff_not] at both
  cases zero : y.all (· == 0) <;> rw [zero] at present
  · exact (both.1 present).elim
  · exact ⟨both.2.resolve_right (· present), rfl⟩

def height (x y : List (Fin q)) (form : List Nat × List Nat) : Fin q :=
  eval x.toArray 0 form.1 - eval y.toArray 0 form.2

omit [NeZero q] in
theorem middles {ι} {l : List ι} {f g h : ι → Fin q}
    (related : Related (progressions q) (word (l.map f)) (word (l.map g)) (word (l.map h))) :
    ∀ i ∈ l, f i + h i = g i + g i := by
  induction l with
  | nil => simp
  | cons i l ih =>
    cases related with | cons first rest => exact List.forall_mem_cons.2 ⟨middle first, ih rest⟩

def check (q : Nat) [NeZero q] (d size m n : Nat) (A B : List (List Nat)) : Bool :=
  m + (n + (A.zip B).length) == d && q ^ m * q ^ n == size && anisotropic q m n (A.zip B)

theorem sound {d size} (m n A B) (h : check q d size m n A B) :
    HasCode (progressions q) d size := by
  simp only [check, Bool.and_eq_true, beq_iff_eq] at h
  generalize A.zip B = forms at h
  obtain ⟨⟨rfl, rfl⟩, rootless⟩ := h
  refine ⟨combine (fun x y => word x ++ (word y ++ word (forms.map (height x y))))
    (space q m) (space q n), by simp [space], ?_, nodup_combine nodup_space nodup_space ?_, ?_⟩
  all_goals simp only [mem_combine, mem_space]
  · rintro _ ⟨x, rfl, y, rfl, rfl⟩
    simpa [progressions] using
      (isWord_word x).append ((isWord_word y).append (isWord_word (forms.map (height x y))))
  · intro x hx x' hx' y hy y' hy' eq
    have ⟨first, rest⟩ := List.append_inj eq (by simp [word, hx, hx'])
    exact ⟨word_inj first, word_inj (List.append_inj rest (by simp [word, hy, hy'])).1⟩
  · rintro _ ⟨x, hx, x', hx', rfl⟩ _ ⟨y, hy, y', hy', rfl⟩ _ ⟨z, hz, z', hz', rfl⟩ related
    have ⟨left, rest⟩ := related.split (by simp [word, hx, hy]) (by simp [word, hx, hz])
    have ⟨right, top⟩ := rest.split (by simp [word, hx', hy']) (by simp [word, hx', hz'])
    have ⟨steps, still⟩ := progression left
    have ⟨steps', still'⟩ := progression right
    have ⟨zero, zero'⟩ := anisotropic_sound (x := step x y) (y := step x' y') rootless
      (by simp [mem_space, step, hx, hy]) (by simp [mem_space, step, hx', hy']) <| by
        simp only [doubled, List.map_map]
        refine List.map_congr_left fun form member => ?_
        have a := @parallelogram q _ x.toArray y.toArray z.toArray (step x y).toArray form.1 0 0 0 0
          (by simpa using steps) (by simp)
        have b := @parallelogram q _ x'.toArray y'.toArray z'.toArray (step x' y').toArray form.2
          0 0 0 0 (by simpa using steps') (by simp)
        have c := middles top form member
        simp only [height, Function.comp] at c ⊢
        grind only
    rw [still zero, still' zero']

end Certlang.Paraboloid
