import Certlang.Rules.LinearCodes
import Certlang.Tools.Nine
/-!
Linear outer codes over the field of nine elements (Alfarano, Borello and Neri 2024).

Three words with no separation are a translate of `t`, `-t` and `s`, where `t` may be taken to be 0
in a third of the positions. The checker finds all such `t`, up to scalars and symmetries, and
solves a linear system for the `s` of each.

A pattern asks for some positions to be 0 and others not. Python gives patterns of which every `t`
has one, after a symmetry. The checker confirms that, and reads the subcode of each pattern.
-/
namespace Certlang.Outer

open Packed Linear

variable {N : Nat} {G : List (Nines N)}

abbrev Vec (N : Nat) := Fin N × Bool → Trit

def Close (t s : Nine) : Prop := t = (0, 0) ∨ s = t ∨ s = t.neg
deriving Decidable

/-- `t`, `-t` and some `s` are different words of the code, with no separation. -/
def Bad (G : List (Nines N)) (t : Vec N) : Prop :=
  InSpan G t ∧ (∃ p, symbol t p ≠ (0, 0)) ∧ ∃ s, InSpan G s ∧
    (∀ p, Close (symbol t p) (symbol s p)) ∧
    (∃ p, symbol s p ≠ symbol t p) ∧ ∃ p, symbol s p ≠ (symbol t p).neg

def zeroAt (t : Vec N) (p : Fin N) : Bool := symbol t p = (0, 0)

/-! ### The linear system of one word -/

/-- Where `t` is not 0, the symbol of `s` must be a real multiple of that of `t`. -/
@[inline] def parallel (t : Nine) (p : Fin N) (D : List (Nines N)) : List (Nines N) :=
  match t.1.val, t.2.val with
  | 0, 0 => D
  | 0, _ => restrict (get · (p, false)) D
  | _, 0 => restrict (get · (p, true)) D
  | a, b =>
    if a = b then restrict (fun g => get g (p, false) - get g (p, true)) D
    else restrict (fun g => get g (p, false) + get g (p, true)) D

theorem parallel_sound {t p s} {D : List (Nines N)} (h : InSpan D s)
    (close : Close t (symbol s p)) :
    InSpan (parallel t p D) s := by
  have minus : Linear fun w : Vec N => w (p, false) - w (p, true) := by
    intro w v g c h; simp only [h]; grind only
  have plus : Linear fun w : Vec N => w (p, false) + w (p, true) := by
    intro w v g c h; simp only [h]; grind only
  obtain ⟨a, b⟩ := t
  have all : ∀ a : Trit, a = 0 ∨ a = 1 ∨ a = 2 := by decide
  rcases all a with rfl | rfl | rfl <;> rcases all b with rfl | rfl | rfl
  · exact h
  case' inl.inr.inl | inl.inr.inr => refine h.restrict (linear_at (p, false)) ?_
  case' inr.inl.inl | inr.inr.inl => refine h.restrict (linear_at (p, true)) ?_
  case' inr.inl.inr.inl | inr.inr.inr.inr => refine h.restrict minus ?_
  case' inr.inl.inr.inr | inr.inr.inr.inl => refine h.restrict plus ?_
  all_goals
    simp only [symbol] at close
    generalize s (p, false) = x, s (p, true) = y at close ⊢
    revert x y; decide

def good (positions : List (Fin N)) (G : List (Nines N)) (t : Nines N) : Bool :=
  every (fun s => (sub s t).support == 0 || (add s t).support == 0 ||
      positions.any fun p => ¬Close (symbol (get t) p) (symbol (get s) p))
    (positions.foldl (fun D p => parallel (symbol (get t) p) p D) G) zero

theorem good_sound {positions t} (h : good positions G t) : ¬Bad G (get t) := by
  rintro ⟨_, _, s, hs, close, ⟨p, other⟩, p', opposite⟩
  obtain ⟨s, tested, rfl⟩ := every_zero h <| List.foldlRecOn (motive := (InSpan · s)) _ _ hs
    fun D h p _ => parallel_sound h (close p)
  simp only [Bool.or_eq_true, beq_iff_eq, List.any_eq_true, decide_eq_true_eq] at tested
  rcases tested with (zero | zero) | ⟨p, _, far⟩
  · exact other <| (by decide : ∀ s t : Nine, (s.1 - t.1, s.2 - t.2) = (0, 0) → s = t) _ _ <| by
      simpa only [symbol, get_sub] using (symbol_eq_zero (sub s t) p).2 (by simp [zero])
  · exact opposite <|
      (by decide : ∀ s t : Nine, (s.1 + t.1, s.2 + t.2) = (0, 0) → s = t.neg) _ _ <| by
      simpa only [symbol, get_add] using (symbol_eq_zero (add s t) p').2 (by simp [zero])
  · exact far (close p)

/-! ### Symmetries -/

structure Symmetry (N : Nat) where
  source : Fin N → Fin N
  scalar : Fin N → Nine

def Symmetry.act (σ : Symmetry N) (w : Vec N) : Vec N
  | (p, false) => ((σ.scalar p).times (symbol w (σ.source p))).1
  | (p, true) => ((σ.scalar p).times (symbol w (σ.source p))).2

theorem symbol_act (σ : Symmetry N) (w p) :
    symbol (σ.act w) p = (σ.scalar p).times (symbol w (σ.source p)) := rfl

def cells (N : Nat) : List (List (Fin N × Bool)) :=
  (List.finRange N).map fun p => [(p, false), (p, true)]

/-- `w` is `sum` plus a word of the span, of generators in echelon form. -/
def spanned (w : Vec N) (sum : Nines N) : List (Nines N) → Bool
  | [] => (List.finRange N).all fun p => symbol w p = symbol (get sum) p
  | g :: G => (cells N).flatten.find? (get g · != 0) |>.any fun i =>
    spanned w (plus sum ((w i - get sum i) * get g i) g) G

theorem ext {u v : Vec N} (h : ∀ p, symbol u p = symbol v p) : ∀ i, u i = v i
  | (p, false) => congrArg Prod.fst (h p)
  | (p, true) => congrArg Prod.snd (h p)

theorem spanned_sound {w sum} (h : spanned w sum G) : InSpan G fun i => w i - get sum i := by
  induction G generalizing sum with
  | nil =>
    intro i
    simp [ext (u := w) (v := get sum) (by simpa [spanned] using h) i]
  | cons g G ih =>
    obtain ⟨j, _, h⟩ := (Option.any_eq_true ..).1 h
    exact ⟨(w j - get sum j) * get g j, _, ih h, fun i => by simp only [get_plus]; grind only⟩

def Symmetry.keeps (G : List (Nines N)) (σ : Symmetry N) : Bool :=
  ((List.finRange N).map σ.source).isPerm (List.finRange N) &&
    (List.finRange N).all (σ.scalar · ≠ (0, 0)) && G.all fun g => spanned (σ.act (get g)) zero G

theorem times_keeps : ∀ l s t : Nine, l ≠ (0, 0) → (l.times t = (0, 0) ↔ t = (0, 0)) ∧
    (l.times s = l.times t ↔ s = t) ∧ (l.times s = (l.times t).neg ↔ s = t.neg) := by
  decide +kernel

theorem Symmetry.bad {σ : Symmetry N} {t} (h : σ.keeps G) (bad : Bad G t) :
    Bad G (σ.act t) ∧ (∀ p, zeroAt (σ.act t) p = zeroAt t (σ.source p)) ∧
      (List.finRange N).countP (zeroAt (σ.act t)) = (List.finRange N).countP (zeroAt t) := by
  simp only [keeps, Bool.and_eq_true, List.isPerm_iff, List.all_eq_true, List.mem_finRange,
    true_implies, decide_eq_true_eq] at h
  obtain ⟨⟨perm, nonzero⟩, generators⟩ := h
  have inside {w} (h : InSpan G w) : InSpan G (σ.act w) := by
    refine h.image σ.act ?_ fun g hg => by simpa using spanned_sound (generators g hg)
    rintro ⟨p, _ | _⟩ w v g c h <;> simp only [act, Nine.times, symbol, h] <;> grind only
  have onto {P : Fin N → Prop} : (∃ p, P p) → ∃ p, P (σ.source p) := fun ⟨p, h⟩ =>
    have ⟨p', _, eq⟩ := List.mem_map.1 (perm.mem_iff.2 (List.mem_finRange p))
    ⟨p', eq ▸ h⟩
  have zero p t := (times_keeps _ t t (nonzero p)).1
  have other p s t := (times_keeps _ s t (nonzero p)).2
  have zeros p : zeroAt (σ.act t) p = zeroAt t (σ.source p) := by
    simp only [zeroAt, symbol_act, zero]
  obtain ⟨ht, live, s, hs, close, first, second⟩ := bad
  refine ⟨⟨inside ht, ?_, σ.act s, inside hs, ?_⟩, zeros, ?_⟩
  · simpa only [symbol_act, ne_eq, zero] using onto live
  · simp only [Close, symbol_act, ne_eq, zero, other]
    exact ⟨fun p => close _, onto first, onto second⟩
  · rw [funext zeros, ← perm.countP_eq (zeroAt t), List.countP_map]; rfl

def scaling (l : Nine) : Symmetry N := ⟨id, fun _ => l⟩

/-! ### The subcode of one pattern -/

abbrev Pattern (N : Nat) := List (Fin N × Bool)

def vanishing (p : Fin N) (D : List (Nines N)) : List (Nines N) :=
  restrict (get · (p, false)) (restrict (get · (p, true)) D)

theorem vanishing_sound {p D t} (h : InSpan D t) (zero : symbol (N := N) t p = (0, 0)) :
    InSpan (vanishing p D) t :=
  (h.restrict (linear_at (p, true)) (congrArg Prod.snd zero)).restrict (linear_at (p, false))
    (congrArg Prod.fst zero)

/-- `test` holds for each word of the span whose first symbol other than 0 is 1. -/
@[specialize] def leading (test : Nines N → Bool) : List (Fin N) → List (Nines N) → Bool
  | [], _ => true
  | p :: rest, D =>
    let later := vanishing p D
    (match (restrict (get · (p, true)) D).find? (get · (p, false) != 0) with
      | none => true
      | some b => every test later (plus zero (get b (p, false)) b)) && leading test rest later

theorem leading_sound {test positions D} {t : Vec N} (h : leading test positions D)
    (inside : ∀ l ≠ (0, 0), InSpan D ((scaling l).act t))
    (live : ∃ p ∈ positions, symbol t p ≠ (0, 0)) :
    ∃ l ≠ (0, 0), ∃ u, test u ∧ get u = (scaling l).act t := by
  induction positions generalizing D with
  | nil => simp at live
  | cons p rest ih =>
    have ⟨here, later⟩ := Bool.and_eq_true_iff.1 h
    by_cases zero : symbol t p = (0, 0)
    · refine ih later (fun l hl => vanishing_sound (inside l hl) ?_) (by simpa [zero] using live)
      exact (times_keeps l l _ hl).1.2 zero
    obtain ⟨a, b, hl, one⟩ := (by decide : ∀ x : Nine, x ≠ (0, 0) →
      ∃ a b, (a, b) ≠ ((0, 0) : Nine) ∧ Nine.times (a, b) x = (1, 0)) _ zero
    refine ⟨(a, b), hl, ?_⟩
    have real := (inside _ hl).restrict (linear_at (p, true)) (congrArg Prod.snd one)
    have unit : (scaling (a, b)).act t (p, false) = 1 := congrArg Prod.fst one
    split at here <;> rename_i found
    · rw [real.vanishes (by simpa using found)] at unit
      cases unit
    · rename_i g
      have pivot : get g (p, false) ≠ 0 := by simpa using List.find?_some found
      have member := InSpan.member (List.mem_of_find?_eq_some found)
      have ⟨u, passed, eq⟩ := every_sound here <|
        (real.linear member 1 (-get g (p, false)) fun _ => rfl).restrict (linear_at (p, false))
          (unit ▸ (by decide : ∀ c : Trit, c ≠ 0 → 1 * 1 + -c * c = 0) _ pivot)
      exact ⟨u, passed, funext fun i => by rw [eq, get_plus, get_zero]; grind only⟩

/-- `good`, on the parts of a word, so that the scan makes no object for a word that it skips. -/
@[noinline] def goodParts (positions : List (Fin N)) (G : List (Nines N)) (a b c d : UInt64) :
    Bool :=
  good positions G ⟨a, b, c, d⟩

def scan (G : List (Nines N)) (zeros : Nat) (pattern : Pattern N) : Bool :=
  let positions := List.finRange N
  let unknown : UInt64 := .ofNat (bits (fun p => !pattern.contains (p, true)) positions)
  let known := positions.countP fun p => !bit unknown.toNat p.val
  let more := zeros - known - 1
  let enough := zeros ≤ known
  let sparse := more < 6
  leading (fun t => let blank := unknown ^^^ (unknown &&& t.support)
    !((moreThanSix blank || sparse) && moreBits more blank || enough) ||
      pattern.any (fun e => bit t.support.toNat e.1 == e.2) ||
      goodParts positions G t.realSupport t.realSign t.imaginarySupport t.imaginarySign)
    positions (pattern.foldl (fun D e => if e.2 then vanishing e.1 D else D) G)

theorem countP_le {α} (p q : α → Bool) (l : List α) :
    l.countP p ≤ l.countP (fun a => p a && q a) + l.countP (!q ·) := by
  induction l <;> simp only [List.countP_cons, List.countP_nil] <;> grind

theorem scan_sound {zeros pattern t} (h : scan G zeros pattern)
    (scalars : ∀ l ≠ (0, 0), (scaling l).keeps G)
    (many : zeros ≤ (List.finRange N).countP (zeroAt t))
    (fits : ∀ e ∈ pattern, zeroAt t e.1 = e.2) : ¬Bad G t := fun bad => by
  have scaled l hl := Symmetry.bad (scalars l hl) bad
  simp only [scan] at h
  generalize UInt64.ofNat _ = unknown at h
  obtain ⟨l, hl, u, passed, eq⟩ := leading_sound (t := t) h
    (fun l hl => List.foldlRecOn (motive := (InSpan · _)) _ _ (scaled l hl).1.1 fun D h e he => by
      split
      · rename_i zero
        exact vanishing_sound h
          (of_decide_eq_true (((scaled l hl).2.1 _).trans ((fits e he).trans zero)))
      · exact h)
    (bad.2.1.imp fun p h => ⟨List.mem_finRange p, h⟩)
  have zeroBit p : zeroAt t p = !u.support.toNat.testBit p := by
    have := (scaled l hl).2.1 p
    rw [← eq] at this
    refine this.symm.trans ?_
    simp [zeroAt, symbol_eq_zero]
  simp only [Bool.or_eq_true, Bool.not_eq_true', Bool.or_eq_false_iff, List.any_eq_true, bit_eq,
    decide_eq_false_iff_not, beq_iff_eq] at passed
  rcases passed with (⟨few, short⟩ | ⟨e, he, clash⟩) | solved
  · have := countP_le (zeroAt t) (unknown.toNat.testBit ·.val) (List.finRange N)
    have counted count :=
      moreBits_complete (count := count) (z := unknown ^^^ (unknown &&& u.support))
      (l := (List.finRange N).filter fun p => zeroAt t p && unknown.toNat.testBit p)
      ((List.pairwise_lt_finRange N).filter _) (by simp +contextual [zeroBit])
    rw [← List.countP_eq_length_filter] at counted
    refine Bool.eq_false_iff.1 few (Bool.and_eq_true_iff.2 ⟨?_, counted _ (by omega)⟩)
    rw [Bool.or_eq_true, decide_eq_true_eq, Classical.or_iff_not_imp_right]
    exact fun _ => counted 6 (by omega)
  · simpa [zeroBit, clash] using fits e he
  · exact good_sound (t := u) solved (eq ▸ (scaled l hl).1)

/-! ### The patterns cover all words with many zeros -/

/-- What is left of the patterns once it is known whether position `p` is 0. -/
def assume (p : Fin N) (zero : Bool) (patterns : List (Pattern N)) : List (Pattern N) :=
  (patterns.filter (!·.contains (p, !zero))).map (·.filter (· != (p, zero)))

/-- A word with `zeros` zeros in the block has one of the patterns. -/
def covers : (block : List (Fin N)) → (zeros : Nat) → List (Pattern N) → Bool
  | [], zeros, patterns => 0 < zeros || patterns.contains []
  | p :: block, zeros, patterns => block.length + 1 < zeros || patterns.contains [] ||
    !patterns.isEmpty &&
      (covers block (zeros - 1) (assume p true patterns) &&
        covers block zeros (assume p false patterns))

theorem covers_sound {block zeros patterns} {Z : Fin N → Bool} (h : covers block zeros patterns)
    (many : zeros ≤ block.countP Z) : ∃ pattern ∈ patterns, ∀ e ∈ pattern, Z e.1 = e.2 := by
  induction block generalizing zeros patterns with
  | nil => exact ⟨[], by simp_all [covers], by simp⟩
  | cons p block ih =>
    simp only [covers, Bool.or_eq_true, Bool.and_eq_true, decide_eq_true_eq] at h
    rcases h with (short | empty) | ⟨_, zero, other⟩
    · have := List.countP_le_length (p := Z) (l := p :: block)
      simp only [List.length_cons] at this
      omega
    · exact ⟨[], by simpa using empty, by simp⟩
    have ⟨_, member, fits⟩ : ∃ pattern ∈ assume p (Z p) patterns, ∀ e ∈ pattern, Z e.1 = e.2 := by
      cases value : Z p <;> simp only [List.countP_cons, value] at many
      · exact ih other (by simpa using many)
      · exact ih zero (by simp at many; omega)
    obtain ⟨pattern, kept, rfl⟩ := List.mem_map.1 member
    refine ⟨pattern, (List.mem_filter.1 kept).1, fun e he => ?_⟩
    by_cases same : e = (p, Z p)
    · rw [same]
    · exact fits e (by simp [he, same])

structure Part (N : Nat) where
  block : List (Fin N)
  zeros : Nat
  patterns : List (Pattern N)

theorem pigeonhole {Z : Fin N → Bool} {parts : List (Part N)}
    (many : (parts.map (·.zeros - 1)).sum < (parts.flatMap (·.block)).countP Z) :
    ∃ part ∈ parts, part.zeros ≤ part.block.countP Z := by
  induction parts with
  | nil => simp at many
  | cons part parts ih =>
    simp only [List.map_cons, List.sum_cons, List.flatMap_cons, List.countP_append] at many
    by_cases here : part.zeros ≤ part.block.countP Z
    · exact ⟨part, by simp, here⟩
    · exact (ih (by omega)).imp fun _ h => ⟨.tail _ h.1, h.2⟩

def scalars : List Nine := combine Prod.mk (List.finRange 3) (List.finRange 3)

def excluded (G : List (Nines N)) (zeros : Nat) (symmetries : List (Symmetry N))
    (parts : List (Part N)) : Bool :=
  scalars.all (fun l => l = (0, 0) ∨ (scaling l).keeps G) && symmetries.all (·.keeps G) &&
  (parts.flatMap (·.block)).isPerm (List.finRange N) && (parts.map (·.zeros - 1)).sum < zeros &&
  parts.all fun part =>
    covers part.block part.zeros
      (combine (fun σ => List.map fun e => (σ.source e.1, e.2)) symmetries part.patterns) &&
    part.patterns.all (scan G zeros)

theorem excluded_sound {zeros symmetries parts t} (h : excluded G zeros symmetries parts)
    (many : zeros ≤ (List.finRange N).countP (zeroAt t)) : ¬Bad G t := fun bad => by
  simp only [excluded, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq, List.isPerm_iff] at h
  obtain ⟨⟨⟨⟨linear, keep⟩, perm⟩, spare⟩, each⟩ := h
  obtain ⟨part, member, crowded⟩ := pigeonhole (Z := zeroAt t) (parts := parts)
    (by rw [perm.countP_eq]; omega)
  obtain ⟨_, image, fits⟩ := covers_sound (each part member).1 crowded
  obtain ⟨σ, hσ, pattern, listed, rfl⟩ := mem_combine.1 image
  have ⟨worse, moved, count⟩ := σ.bad (keep σ hσ) bad
  exact scan_sound ((each part member).2 pattern listed)
    (fun l => (linear l (mem_combine.2 ⟨l.1, by simp, l.2, by simp, rfl⟩)).resolve_left)
    (count ▸ many) (fun e he => (moved _).trans (List.forall_mem_map.1 fits e he)) worse

/-! ### From three words to a bad one -/

def Alike (x y z : Nine) : Prop := x = y ∨ y = z ∨ x = z
deriving Decidable

theorem bad_of_triple {x y z : Vec N} (hx : InSpan G x) (hy : InSpan G y) (hz : InSpan G z)
    (alike : ∀ p, Alike (symbol x p) (symbol y p) (symbol z p)) (xy : ∃ p, symbol x p ≠ symbol y p)
    (yz : ∃ p, symbol y p ≠ symbol z p) (xz : ∃ p, symbol x p ≠ symbol z p) :
    ∃ t, Bad G t ∧ zeroAt t = fun p => decide (symbol x p = symbol y p) := by
  have facts p := (by decide +kernel : ∀ x y z : Nine,
    let t : Nine := (2 * x.1 + 1 * y.1, 2 * x.2 + 1 * y.2)
    let s : Nine := (1 * (1 * x.1 + 1 * y.1) + 1 * z.1, 1 * (1 * x.2 + 1 * y.2) + 1 * z.2)
    (t = (0, 0) ↔ x = y) ∧ (s = t → x = z) ∧ (s = t.neg → y = z) ∧ (Alike x y z → Close t s))
    (symbol x p) (symbol y p) (symbol z p)
  exact ⟨_, ⟨hx.linear hy 2 1 fun _ => rfl, xy.imp fun p => mt (facts p).1.1, _,
    (hx.linear hy 1 1 fun _ => rfl).linear hz 1 1 fun _ => rfl, fun p => (facts p).2.2.2 (alike p),
    xz.imp fun p => mt (facts p).2.1, yz.imp fun p => mt (facts p).2.2.1⟩,
    funext fun p => decide_eq_decide.2 (facts p).1⟩

theorem length_le {α} {a b c : α → Bool} (h : ∀ p, a p ∨ b p ∨ c p) (l : List α) :
    l.length ≤ l.countP a + l.countP b + l.countP c := by
  induction l with
  | nil => simp
  | cons p l ih => have := h p; simp only [List.countP_cons, List.length_cons]; grind only

theorem repeats {x y z : Vec N} (hx : InSpan G x) (hy : InSpan G y) (hz : InSpan G z)
    (few : ∀ t, Bad G t → 3 * (List.finRange N).countP (zeroAt t) < N)
    (alike : ∀ p, Alike (symbol x p) (symbol y p) (symbol z p)) : Repeats x y z := by
  refine Classical.byContradiction fun different => ?_
  have differ {u v : Vec N} (h : ¬∀ i, u i = v i) : ∃ p, symbol u p ≠ symbol v p :=
    Classical.not_forall.1 (mt ext h)
  have flip {u v : Vec N} (h : ∃ p, symbol u p ≠ symbol v p) := h.imp fun _ => Ne.symm
  have xy := differ (mt .inl different)
  have yz := differ (mt (.inr ∘ .inl) different)
  have xz := differ (mt (.inr ∘ .inr) different)
  have turn p := (by decide +kernel : ∀ x y z : Nine, Alike x y z → Alike y z x ∧ Alike x z y)
    _ _ _ (alike p)
  have ⟨_, a, ha⟩ := bad_of_triple hx hy hz alike xy yz xz
  have ⟨_, b, hb⟩ := bad_of_triple hy hz hx (turn · |>.1) yz (flip xz) (flip xy)
  have ⟨_, c, hc⟩ := bad_of_triple hx hz hy (turn · |>.2) xz (flip yz) xy
  have a := few _ a; have b := few _ b; have c := few _ c
  have total := length_le (l := List.finRange N) (a := fun p => symbol x p = symbol y p)
    (b := fun p => symbol y p = symbol z p) (c := fun p => symbol x p = symbol z p)
    (by simpa [Alike] using alike)
  rw [← ha, ← hb, ← hc, List.length_finRange] at total
  omega

/-! ### Reading the evidence -/

variable (N) [NeZero N]

/-- A row holds the source of each position, and then the scalar of each. -/
def symmetry (row : List Nat) : Symmetry N :=
  ⟨fun p => .ofNat N (row.getD p 0),
    fun p => (.ofNat 3 (row.getD (N + p) 0), .ofNat 3 (row.getD (N + p) 0 / 3))⟩

/-- A row lists the first zeros of the block, so the other positions before its last are not 0. -/
def part (block : List Nat) (zeros : Nat) (rows : List (List Nat)) : Part N :=
  ⟨block.map (.ofNat N), zeros, rows.map fun row =>
    (block.take (if row.isEmpty then 0 else block.idxOf (row.getLastD 0) + 1)).map fun p =>
      (.ofNat N p, row.contains p)⟩

def check (size : Nat) (rows symmetries : List (List Nat)) (parts : List (Part N)) : Bool :=
  let G := rows.map (Nines.ofRow N)
  3 ^ G.length == size && independent (cells N).flatten G &&
    excluded G ((N + 2) / 3) (symmetries.map (symmetry N)) parts

theorem sound {size} (rows symmetries parts) (h : check N size rows symmetries parts) :
    HasSeparatingCode 9 N 1 size := by
  simp only [check, Bool.and_eq_true, beq_iff_eq] at h
  obtain ⟨⟨rfl, free⟩, searched⟩ := h
  simpa [cells] using code (r := 2) (k := 1) (by simp [cells]) free fun x y z hx hy hz none =>
    repeats hx hy hz (fun t bad => by have := mt (excluded_sound searched (t := t)) (· bad); omega)
      fun p => by
        have := List.countP_eq_zero.1 (Nat.lt_one_iff.1 none) [(p, false), (p, true)]
          (List.mem_map.2 ⟨p, by simp, rfl⟩)
        simp only [Separate, Agree, List.forall_mem_cons, decide_eq_true_eq] at this
        simp only [Alike, symbol, Prod.mk.injEq]
        grind

end Certlang.Outer
