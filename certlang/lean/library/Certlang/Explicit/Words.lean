import Certlang.Statements
import Certlang.Tools.Lists
/-!
Caps, progression-free sets and Shannon codes as one property: three words that are related in
every coordinate have the first equal to the last.
-/
namespace Certlang

abbrev Word := List Nat

structure Alphabet where
  q : Nat
  related : Nat → Nat → Nat → Bool
  refl : ∀ a, related a a a

inductive Related (α : Alphabet) : Word → Word → Word → Prop
  | nil : Related α [] [] []
  | cons {a b c x y z} : α.related a b c → Related α x y z → Related α (a :: x) (b :: y) (c :: z)

def IsWord (q d : Nat) (x : Word) : Prop := x.length = d ∧ ∀ a ∈ x, a < q
deriving Decidable

def Valid (α : Alphabet) (S : List Word) : Prop :=
  S.Nodup ∧ ∀ x ∈ S, ∀ y ∈ S, ∀ z ∈ S, Related α x y z → x = z

def HasCode (α : Alphabet) (d size : Nat) : Prop :=
  ∃ S : List Word, S.length = size ∧ (∀ x ∈ S, IsWord α.q d x) ∧ Valid α S

variable {α : Alphabet} {q d size : Nat}

theorem Related.refl : ∀ x, Related α x x x
  | [] => .nil
  | a :: x => .cons (α.refl a) (refl x)

theorem Related.of_entries {x y z : Word} (hx : x.length = d) (hy : y.length = d)
    (hz : z.length = d) (h : ∀ i < d, α.related x[i]! y[i]! z[i]!) : Related α x y z := by
  induction d generalizing x y z with
  | zero => simp_all [Related.nil]
  | succ d ih =>
    match x, y, z with
    | a :: x, b :: y, c :: z =>
      exact .cons (by simpa using h 0) (ih (by simpa using hx) (by simpa using hy)
        (by simpa using hz) fun i hi => by simpa using h (i + 1) (by omega))

theorem Related.split {x y z x' y' z' : Word} (h : Related α (x ++ x') (y ++ y') (z ++ z'))
    (hy : y.length = x.length) (hz : z.length = x.length) :
    Related α x y z ∧ Related α x' y' z' := by
  induction x generalizing y z with
  | nil => simp_all [Related.nil]
  | cons a x ih =>
    match y, z, h with
    | b :: y, c :: z, .cons first rest =>
      have := ih rest (by simpa using hy) (by simpa using hz)
      exact ⟨.cons first this.1, this.2⟩

theorem IsWord.append {e x y} (hx : IsWord q d x) (hy : IsWord q e y) :
    IsWord q (d + e) (x ++ y) := by
  grind [IsWord]

def progressions (q : Nat) : Alphabet := ⟨q, fun a b c => (a + c) % q == 2 * b % q, by grind⟩

/-- A confusable pair `x`, `z` is the triple `x`, `x`, `z`. -/
def cycle (q : Nat) : Alphabet :=
  ⟨q, fun a b c => a == b && (a == c || (a + 1) % q == c || (c + 1) % q == a), by simp⟩

theorem HasCode.entries (h : HasCode α d size) : ∃ S, IsCode α.q d size S ∧
    ∀ x ∈ S, ∀ y ∈ S, ∀ z ∈ S, (∀ i < d, α.related x[i]! y[i]! z[i]!) → x = z :=
  have ⟨S, count, shape, nodup, free⟩ := h
  ⟨S, ⟨count, nodup, shape⟩, fun x hx y hy z hz h =>
    free x hx y hy z hz (.of_entries (shape x hx).1 (shape y hy).1 (shape z hz).1 h)⟩

theorem HasCode.progressionFree (h : HasCode (progressions q) d size) :
    HasProgressionFreeSet q d size := by
  simpa only [HasProgressionFreeSet, progressions, beq_iff_eq] using h.entries

theorem HasCode.cap (h : HasCode (progressions 3) d size) : HasCap d size :=
  have ⟨S, code, free⟩ := h.progressionFree
  ⟨S, code, fun x hx y hy z hz line => free x hx y hy z hz fun i hi => by
    have := line i hi
    omega⟩

theorem HasCode.shannon (h : HasCode (cycle q) d size) : HasShannonCode q d size :=
  have ⟨S, code, free⟩ := h.entries
  ⟨S, code, fun x hx z hz near => free x hx x hx z hz fun i hi => by
    have := near i hi
    grind [cycle]⟩

end Certlang
