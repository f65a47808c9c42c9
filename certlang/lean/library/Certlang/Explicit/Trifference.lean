import Certlang.Explicit.Words
/-! A list of trifferent words, tested on each three. -/
namespace Certlang

/-- The number of coordinates in which three words show three symbols. -/
def separations : Word → Word → Word → Nat
  | a :: x, b :: y, c :: z => separations x y z + if a ≠ b ∧ b ≠ c ∧ a ≠ c then 1 else 0
  | _, _, _ => 0

theorem separations_eq {n} {x y z : Word} (hx : x.length = n) (hy : y.length = n)
    (hz : z.length = n) : separations x y z =
      (List.range n).countP fun i => x[i]! ≠ y[i]! ∧ y[i]! ≠ z[i]! ∧ x[i]! ≠ z[i]! := by
  induction n generalizing x y z with
  | zero => simp_all [separations]
  | succ n ih =>
    match x, y, z with
    | a :: x, b :: y, c :: z =>
      rw [separations, ih (by simpa using hx) (by simpa using hy) (by simpa using hz)]
      simp [List.range_succ_eq_map, List.countP_cons, Function.comp_def]

theorem separations_swap (x y z : Word) :
    separations x y z = separations y x z ∧ separations x y z = separations x z y := by
  induction x generalizing y z <;> cases y <;> cases z <;> simp only [separations] <;> grind

/-- `m ≤ separations x y z`, which stops as soon as that is so. -/
def separated : Word → Word → Word → Nat → Bool
  | _, _, _, 0 => true
  | a :: x, b :: y, c :: z, m + 1 =>
    if a ≠ b ∧ b ≠ c ∧ a ≠ c then separated x y z m else separated x y z (m + 1)
  | _, _, _, _ => false

theorem separated_sound {x y z m} (h : separated x y z m) : m ≤ separations x y z := by
  fun_induction separated x y z m <;> grind [separations]

def Trifferent (m : Nat) (S : List Word) : Prop :=
  ∀ x ∈ S, ∀ y ∈ S, ∀ z ∈ S, x ≠ y → y ≠ z → x ≠ z → m ≤ separations x y z

def allSeparated (m : Nat) : List Word → Bool
  | [] => true
  | x :: S => allPairs (fun y z => separated x y z m) S && allSeparated m S

theorem allSeparated_sound {m S} (h : allSeparated m S) : Trifferent m S := by
  induction S with
  | nil => simp [Trifferent]
  | cons w S ih =>
    simp only [allSeparated, Bool.and_eq_true, allPairs_iff] at h
    have first : ∀ ⦃y⦄, y ∈ S → ∀ ⦃z⦄, z ∈ S → y ≠ z → m ≤ separations w y z :=
      List.Pairwise.forall_of_forall_of_flip (by simp)
        (h.1.imp (by exact fun h _ => separated_sound h))
        (h.1.imp (by exact fun h _ => (separations_swap ..).2 ▸ separated_sound h))
    intro x hx y hy z hz xy yz xz
    replace hx := List.mem_cons.1 hx
    replace hy := List.mem_cons.1 hy
    replace hz := List.mem_cons.1 hz
    rcases hx with rfl | hx
    · exact first (hy.resolve_left xy.symm) (hz.resolve_left xz.symm) yz
    rcases hy with rfl | hy
    · exact (separations_swap ..).1 ▸ first hx (hz.resolve_left yz.symm) xz
    rcases hz with rfl | hz
    · rw [(separations_swap ..).2, (separations_swap ..).1]; exact first hx hy xy
    exact ih h.2 x hx y hy z hz xy yz xz

/-- A trifferent code over any number of symbols, as the outer code of a concatenation is. -/
def HasSeparatingCode (q n m size : Nat) : Prop := ∃ S, IsCode q n size S ∧ Trifferent m S

theorem HasSeparatingCode.trifferent {n m size} (h : HasSeparatingCode 3 n m size) :
    HasTrifferentCode n m size :=
  have ⟨S, code, h⟩ := h
  ⟨S, code, fun x hx y hy z hz =>
    separations_eq (code.2.2 x hx).1 (code.2.2 y hy).1 (code.2.2 z hz).1 ▸ h x hx y hy z hz⟩

def isCode (q n size : Nat) (S : List Word) : Bool :=
  S.length == size && S.all (IsWord q n ·) && allPairs (· != ·) S

theorem isCode_sound {q n size S} (h : isCode q n size S) : IsCode q n size S := by
  simp only [isCode, Bool.and_eq_true, beq_iff_eq, List.all_eq_true, decide_eq_true_eq,
    allPairs_iff, bne_iff_ne] at h
  exact ⟨h.1.1, h.2, h.1.2⟩

def Trifference.check (n m size : Nat) (S : List Word) : Bool :=
  isCode 3 n size S && allSeparated m S

theorem Trifference.sound {n m size} (S) (h : check n m size S) : HasSeparatingCode 3 n m size :=
  have ⟨code, triples⟩ := Bool.and_eq_true_iff.1 h
  ⟨S, isCode_sound code, allSeparated_sound triples⟩

end Certlang
