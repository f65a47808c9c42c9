import Certlang.Explicit.Trifference
import Certlang.Tools.Trits
/-!
Codes that are linear over the field of three elements, and the rule for trifferent ones.

A symbol is a cell of `r` trits, so codes over the field of `3^r` elements are among them.
-/
namespace Certlang.Linear

open Packed

variable {V ι : Type} [Packed V ι]

def numeral : List Trit → Nat
  | [] => 0
  | a :: rest => 3 * numeral rest + a

theorem numeral_lt (l) : numeral l < 3 ^ l.length := by
  induction l <;> simp only [numeral, List.length_nil, List.length_cons, Nat.pow_succ] <;> omega

def Agree (x y : ι → Trit) (cell : List ι) : Prop := ∀ i ∈ cell, x i = y i
deriving Decidable

theorem numeral_eq {x y : ι → Trit} {cell : List ι} :
    numeral (cell.map x) = numeral (cell.map y) ↔ Agree x y cell := by
  induction cell with
  | nil => simp [Agree]
  | cons i cell ih =>
    simp only [Agree, List.forall_mem_cons, List.map_cons, numeral] at ih ⊢
    rw [← ih, Fin.ext_iff]
    have := (x i).isLt; have := (y i).isLt
    omega

def Separate (x y z : ι → Trit) (cell : List ι) : Bool :=
  ¬Agree x y cell ∧ ¬Agree y z cell ∧ ¬Agree x z cell

def Repeats (x y z : ι → Trit) : Prop := (∀ i, x i = y i) ∨ (∀ i, y i = z i) ∨ ∀ i, x i = z i

/-- Each generator has a position at which the later ones are 0. -/
def independent (positions : List ι) : List V → Bool
  | [] => true
  | g :: G => positions.any (fun i => get g i != 0 && G.all (get · i == 0)) &&
    independent positions G

/-- The vectors of the span, which differ on the positions. -/
theorem listed {positions : List ι} {G : List V} (h : independent positions G) :
    ∃ S : List (ι → Trit), S.length = 3 ^ G.length ∧ (∀ x ∈ S, InSpan G x) ∧
      (S.map fun x => positions.map x).Nodup := by
  induction G with
  | nil => exact ⟨[fun _ => 0], by simp [InSpan]⟩
  | cons g G ih =>
    simp only [independent, Bool.and_eq_true, List.any_eq_true, List.all_eq_true, bne_iff_ne,
      beq_iff_eq] at h
    obtain ⟨⟨i, hi, pivot, others⟩, rest⟩ := h
    obtain ⟨S, count, inside, nodup⟩ := ih rest
    refine ⟨combine (fun v c i => v i + c * get g i) S (List.finRange 3),
      by simp [count, Nat.pow_succ], ?_, ?_⟩
    · simp only [mem_combine]
      rintro _ ⟨v, hv, c, _, rfl⟩
      exact ⟨c, v, inside v hv, fun _ => rfl⟩
    · simp only [combine, List.map_flatMap, List.map_map]
      refine nodup_combine (f := fun (v : ι → Trit) c => positions.map fun i => v i + c * get g i)
        ((List.pairwise_map.1 nodup).imp (by exact mt (congrArg (List.map · positions))))
        (List.nodup_finRange 3) ?_
      intro u hu v hv c _ e _ eq
      have eq := List.map_inj_left.1 eq
      obtain rfl : c = e := (by decide : ∀ c e p : Trit, p ≠ 0 → 0 + c * p = 0 + e * p → c = e)
        c e _ pivot <| by
          simpa only [(inside u hu).vanishes others, (inside v hv).vanishes others] using eq i hi
      refine ⟨eq_of_nodup_map nodup u hu v hv (List.map_congr_left fun j hj => ?_), rfl⟩
      exact (by decide : ∀ a b c : Trit, a + c = b + c → a = b) _ _ _ (eq j hj)

/-- A span is a separating code if three vectors with few separations are never all different. -/
theorem code {G : List V} {cells : List (List ι)} {r k} (short : ∀ cell ∈ cells, cell.length = r)
    (free : independent cells.flatten G)
    (h : ∀ x y z, InSpan G x → InSpan G y → InSpan G z → cells.countP (Separate x y z) < k →
      Repeats x y z) : HasSeparatingCode (3 ^ r) cells.length k (3 ^ G.length) := by
  obtain ⟨S, count, inside, nodup⟩ := listed free
  let word (x : ι → Trit) := cells.map fun cell => numeral (cell.map x)
  have counted x y z : separations (word x) (word y) (word z) = cells.countP (Separate x y z) := by
    clear short free h nodup
    simp only [word]
    clear word
    induction cells <;> simp_all [separations, List.countP_cons, Separate, numeral_eq]
  refine ⟨S.map word, ⟨by simpa, ?_, ?_⟩, ?_⟩
  · refine List.pairwise_map.2 ((List.pairwise_map.1 nodup).imp (mt fun eq => ?_))
    refine List.map_congr_left fun i hi => ?_
    obtain ⟨cell, member, hi⟩ := List.mem_flatten.1 hi
    exact numeral_eq.1 (List.map_inj_left.1 eq cell member) i hi
  · simp only [List.forall_mem_map, word, List.length_map, true_and]
    exact fun x _ cell member => by simpa [short cell member] using numeral_lt (cell.map x)
  · simp only [Trifferent, List.forall_mem_map, counted]
    refine fun x hx y hy z hz xy yz xz => Nat.le_of_not_lt fun few => ?_
    rcases h x y z (inside x hx) (inside y hy) (inside z hz) few with eq | eq | eq
    · exact xy (congrArg word (funext eq))
    · exact yz (congrArg word (funext eq))
    · exact xz (congrArg word (funext eq))

/-! ### Trifferent codes

Three words are separated where `s = x + y + z` is 0 and `t = y - x` is not. For each `s`, the code
is cut down to the zeros of `s`, but for any `skips` of them. Only multiples of `s` may be left. -/

def multiple (s g : Trits Nat) : Bool := g.isZero || (sub g s).isZero || (add g s).isZero

theorem multiple_sound {s g} (h : multiple s g) : InSpan [s] (get g) := by
  have solve c (h : ∀ i, get g i = c * get s i) : InSpan [s] (get g) :=
    ⟨c, _, fun _ => rfl, by simpa using h⟩
  simp only [multiple, Bool.or_eq_true] at h
  rcases h with (h | h) | h <;> have h := Trits.isZero_sound h
  · exact solve 0 (by simpa using h)
  · exact solve 1 fun i =>
      (by decide : ∀ a b : Trit, a - b = 0 → a = 1 * b) _ _ (get_sub g s i ▸ h i)
  · exact solve 2 fun i =>
      (by decide : ∀ a b : Trit, a + b = 0 → a = 2 * b) _ _ (get_add g s i ▸ h i)

def minimal (s : Trits Nat) : (positions : List Nat) → (skips : Nat) → List (Trits Nat) → Bool
  | [], _, D => D.all (multiple s)
  | i :: rest, skips, D =>
    if (get s i).val != 0 || D.all (get · i == 0) then minimal s rest skips D
    else D.all (multiple s) || minimal s rest skips (restrict (get · i) D) &&
      (skips == 0 || minimal s rest (skips - 1) D)

theorem minimal_sound {s positions skips D t} (h : minimal s positions skips D) (ht : InSpan D t)
    (few : positions.countP (fun i => get s i = 0 ∧ t i ≠ 0) ≤ skips) : InSpan [s] t := by
  have done {D} (h : List.all D (multiple s)) (ht : InSpan D t) : InSpan [s] t :=
    ht.image id linear_at fun g hg => multiple_sound (List.all_eq_true.1 h g hg)
  induction positions generalizing skips D with
  | nil => exact done h ht
  | cons i rest ih =>
    rw [List.countP_cons] at few
    rw [minimal] at h
    split at h <;> rename_i zero
    · exact ih h ht (by omega)
    simp only [Bool.or_eq_true, Bool.and_eq_true, beq_iff_eq] at h
    rcases h with h | ⟨cut, skip⟩
    · exact done h ht
    by_cases also : t i = 0
    · exact ih cut (ht.restrict (linear_at i) also) (by omega)
    · rw [Bool.or_eq_true, not_or] at zero
      rw [if_pos (by simpa [also] using zero.1)] at few
      exact ih (skip.resolve_left (by omega)) ht (by omega)

def check (n m size : Nat) (rows : List (List Nat)) : Bool :=
  let G := rows.map Trits.ofRow
  let positions := List.range n
  3 ^ G.length == size && independent positions G && every (minimal · positions (m - 1) G) G zero

theorem sound {n m size} (rows) (h : check n m size rows) : HasSeparatingCode 3 n m size := by
  simp only [check, Bool.and_eq_true, beq_iff_eq] at h
  obtain ⟨⟨rfl, free⟩, words⟩ := h
  simpa using code (G := rows.map Trits.ofRow) (cells := (List.range n).map ([·])) (r := 1) (k := m)
    (by simp) (by simpa [← List.flatMap_def] using free) fun x y z hx hy hz few => by
      obtain ⟨s, tested, hs⟩ := every_zero words
        ((hx.linear hy 1 1 fun _ => rfl).linear hz 1 1 fun _ => rfl)
      obtain ⟨c, v, hv, eq⟩ := minimal_sound tested (hx.linear hy 2 1 fun _ => rfl) <| by
        refine Nat.le_sub_one_of_lt (Nat.lt_of_le_of_lt ?_ few)
        rw [List.countP_map]
        refine List.countP_mono_left fun i _ => ?_
        simp only [hs, Function.comp, Separate, Agree, List.forall_mem_singleton, decide_eq_true_eq]
        generalize x i = a, y i = b, z i = c
        revert a b c; decide
      have each i :=
        (by decide : ∀ c x y z : Trit, 2 * x + 1 * y = 0 + c * (1 * (1 * x + 1 * y) + 1 * z) →
        (c = 0 → x = y) ∧ (c = 2 → y = z) ∧ (c = 1 → x = z)) c (x i) (y i) (z i)
          (by simpa only [hs, hv i] using eq i)
      exact ((by decide : ∀ c : Trit, c = 0 ∨ c = 2 ∨ c = 1) c).imp (fun h i => (each i).1 h)
        (.imp (fun h i => (each i).2.1 h) fun h i => (each i).2.2 h)

end Certlang.Linear
