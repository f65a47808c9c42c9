/-! Facts about lists that Lean's core library lacks. -/
namespace Certlang

/-- `f x y` for each `x` and each `y`. -/
def combine {α β γ} (f : α → β → γ) (A : List α) (B : List β) : List γ :=
  A.flatMap fun x => B.map (f x)

variable {α β γ : Type} {f : α → β → γ} {A : List α} {B : List β}

@[simp] theorem mem_combine {z} : z ∈ combine f A B ↔ ∃ x ∈ A, ∃ y ∈ B, f x y = z := by
  simp [combine]

@[simp] theorem length_combine : (combine f A B).length = A.length * B.length := by
  induction A <;> simp_all [combine, Nat.succ_mul, Nat.add_comm]

theorem nodup_map {g : α → β} (hA : A.Nodup) (inj : ∀ x ∈ A, ∀ y ∈ A, g x = g y → x = y) :
    (A.map g).Nodup :=
  List.pairwise_map.2 (hA.imp_of_mem fun hx hy ne eq => ne (inj _ hx _ hy eq))

theorem nodup_combine (hA : A.Nodup) (hB : B.Nodup)
    (inj : ∀ x ∈ A, ∀ x' ∈ A, ∀ y ∈ B, ∀ y' ∈ B, f x y = f x' y' → x = x' ∧ y = y') :
    (combine f A B).Nodup := by
  refine List.pairwise_flatMap.2 ⟨fun x hx => nodup_map hB ?_, hA.imp_of_mem ?_⟩
  · exact fun y hy y' hy' eq => (inj x hx x hx y hy y' hy' eq).2
  · simp only [List.forall_mem_map]
    exact fun hx hx' ne y hy y' hy' eq => ne (inj _ hx _ hx' y hy y' hy' eq).1

theorem eq_of_nodup_map {g : α → β} (h : (A.map g).Nodup) :
    ∀ x ∈ A, ∀ y ∈ A, g x = g y → x = y := by
  induction A <;> grind

/-- All lists of `n` entries from `A`. -/
def tuples (A : List α) : Nat → List (List α)
  | 0 => [[]]
  | n + 1 => combine (fun rest a => a :: rest) (tuples A n) A

theorem mem_tuples {n x} : x ∈ tuples A n ↔ x.length = n ∧ ∀ a ∈ x, a ∈ A := by
  induction n generalizing x <;> cases x <;> simp_all [tuples] <;> grind

@[simp] theorem length_tuples {n} : (tuples A n).length = A.length ^ n := by
  induction n <;> simp_all [tuples, Nat.pow_succ]

theorem nodup_tuples (h : A.Nodup) : ∀ n, (tuples A n).Nodup
  | 0 => by simp [tuples]
  | n + 1 => nodup_combine (nodup_tuples h n) h (by grind)

/-- `List.Pairwise` as a loop. -/
@[specialize] def allPairs (p : α → α → Bool) : List α → Bool
  | [] => true
  | x :: l => l.all (p x) && allPairs p l

@[simp] theorem allPairs_iff {p : α → α → Bool} : allPairs p A ↔ A.Pairwise (p · ·) := by
  induction A <;> simp_all [allPairs]

end Certlang
