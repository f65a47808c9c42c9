import Certlang.Rules.Products
import Certlang.Tools.Triples
/-!
Nested unions of products.

A block is a few numbered sets of words of one width. The first block has a set for each symbol.
A set of a later block is a list of rows. A row names one set from each of some earlier blocks, and
stands for their product. So a plain list of words is a block too, whose rows name symbols.

The words are never listed. A block only knows the sizes of its sets, which of them are valid, and
which three of them may hold related words.
-/
namespace Certlang

structure Facts extends Column where
  width : Nat
  size : Nat → Nat
  valid : Nat → Bool

structure Facts.Describe (f : Facts) (α : Alphabet) (sets : Nat → List Word) : Prop where
  shape : ∀ a, ∀ x ∈ sets a, IsWord α.q f.width x
  size : ∀ a, (sets a).length = f.size a
  valid : ∀ a, f.valid a → Valid α (sets a)
  related : ∀ a b c, ∀ x ∈ sets a, ∀ y ∈ sets b, ∀ z ∈ sets c, Related α x y z → f.related a b c

structure Block (α : Alphabet) extends Facts where
  sound : ∃ sets, toFacts.Describe α sets

namespace Block

variable {α : Alphabet}

noncomputable def sets (b : Block α) : Nat → List Word := b.sound.choose

theorem spec (b : Block α) : b.Describe α b.sets := b.sound.choose_spec

def symbols (α : Alphabet) : Block α where
  count := min α.q 1024
  related := α.related
  width := 1
  size a := if a < α.q then 1 else 0
  valid _ := true
  sound := ⟨fun a => if a < α.q then [[a]] else [], by grind [IsWord], by grind, by grind [Valid],
    fun a b c x hx y hy z hz related => by
      obtain ⟨rfl, rfl, rfl⟩ : x = [a] ∧ y = [b] ∧ z = [c] := by grind
      cases related; assumption⟩

/-! ### One row -/

noncomputable def words : List (Block α) → Row → List Word
  | b :: blocks, a :: row => combine (· ++ ·) (b.sets a) (words blocks row)
  | [], [] => [[]]
  | _, _ => []

def rowSize : List (Block α) → Row → Nat
  | b :: blocks, a :: row => b.size a * rowSize blocks row
  | [], [] => 1
  | _, _ => 0

def rowValid : List (Block α) → Row → Bool
  | b :: blocks, a :: row => b.valid a && rowValid blocks row
  | _, _ => true

def columns (blocks : List (Block α)) : List Column := blocks.map (·.toColumn)

theorem words_shape (blocks : List (Block α)) (row) :
    ∀ x ∈ words blocks row, IsWord α.q (blocks.map (·.width)).sum x := by
  fun_induction words blocks row with
  | case1 b blocks a row ih =>
    simp only [mem_combine]
    rintro _ ⟨x, hx, y, hy, rfl⟩
    exact (b.spec.shape a x hx).append (ih y hy)
  | case2 | case3 => simp [IsWord]

theorem words_length (blocks : List (Block α)) (row) :
    (words blocks row).length = rowSize blocks row := by
  fun_induction words blocks row <;> simp_all [rowSize, (spec _).size]

theorem words_valid (blocks : List (Block α)) (row) (h : rowValid blocks row) :
    Valid α (words blocks row) := by
  fun_induction words blocks row with
  | case1 b blocks a row ih =>
    simp only [rowValid, Bool.and_eq_true] at h
    exact (b.spec.valid a h.1).product (ih h.2) fun x hx => (b.spec.shape a x hx).1
  | case2 | case3 => simp [Valid]

theorem words_along {blocks : List (Block α)} {r s t x y z} (hx : x ∈ words blocks r)
    (hy : y ∈ words blocks s) (hz : z ∈ words blocks t) (related : Related α x y z) :
    Along (columns blocks) r s t := by
  induction blocks generalizing r s t x y z with
  | nil => cases r <;> cases s <;> cases t <;> simp_all [words, columns, Along.nil]
  | cons b blocks ih =>
    cases r <;> cases s <;> cases t <;> simp only [words, List.not_mem_nil, mem_combine] at hx hy hz
    obtain ⟨x, hx, x', hx', rfl⟩ := hx
    obtain ⟨y, hy, y', hy', rfl⟩ := hy
    obtain ⟨z, hz, z', hz', rfl⟩ := hz
    have width a x hx := (b.spec.shape a x hx).1
    have ⟨left, right⟩ := related.split (by rw [width _ _ hx, width _ _ hy])
      (by rw [width _ _ hx, width _ _ hz])
    exact .cons (b.spec.related _ _ _ x hx y hy z hz left) (ih hx' hy' hz' right)

/-! ### A union of rows -/

/-- The relation of `a`, `c`, `a`, with `c` in the last place, where `rigid` looks at it. -/
def middle (col : Column) : Column := ⟨col.count, fun a b c => a == b && col.related a c a⟩

theorem along_middle {cols r s} (h : Along cols r s r) : Along (cols.map middle) r r s := by
  induction cols generalizing r s with
  | nil => cases h; exact .nil
  | cons col cols ih =>
    cases h with | cons first rest => exact .cons (by simpa [middle] using first) (ih rest)

/-- Related words come from one row, which is valid. If rows are single words, the middle word of
the three may come from another, as it can for even `q`. -/
def unionValid (blocks : List (Block α)) (rows : List Row) : Bool :=
  rows.all (rowValid blocks) && rigid (columns blocks) rows &&
    (rows.all (rowSize blocks · ≤ 1) || rigid ((columns blocks).map middle) rows)

theorem union_valid {blocks : List (Block α)} {rows} (h : unionValid blocks rows) :
    Valid α (rows.flatMap (words blocks)) := by
  simp only [unionValid, Bool.and_eq_true, Bool.or_eq_true, List.all_eq_true] at h
  obtain ⟨⟨each, ends⟩, middles⟩ := h
  refine ⟨List.pairwise_flatMap.2 ⟨fun r hr => (words_valid _ r (each r hr)).1, ?_⟩, ?_⟩
  · refine List.pairwise_iff_getElem.2 fun i j hi hj less x hx _ hy eq => ?_
    subst eq
    have := rigid_sound ends (List.getElem?_eq_getElem hi) (List.getElem_mem hi)
      (List.getElem?_eq_getElem hj) (words_along hx hx hy (.refl x))
    omega
  · simp only [List.mem_flatMap]
    rintro x ⟨r, hr, hx⟩ y ⟨s, hs, hy⟩ z ⟨t, ht, hz⟩ related
    have along := words_along hx hy hz related
    obtain rfl := rigid_eq ends hr hs ht along
    rcases middles with single | middles
    · have short : (words blocks r).length ≤ 1 := by simpa [words_length] using single r hr
      match words blocks r, short, hx, hz with
      | [_], _, hx, hz => grind
    · obtain rfl := rigid_eq middles hr hr hs (along_middle along)
      exact (words_valid _ r (each r hr)).2 x hx y hy z hz related

/-- The block whose sets are these unions of rows. -/
def join (blocks : List (Block α)) (unions : List (List Row)) : Block α :=
  let count := unions.length
  let rows a := unions.getD a []
  let size := tabulate count fun a => ((rows a).map (rowSize blocks)).sum
  let valid := tabulate count fun a => unionValid blocks (rows a)
  let related := tabulate count fun a => tabulate count fun b => tabulate count fun c =>
    !apart (columns blocks) (rows a) (rows b) (rows c)
  { count, size := size.get, valid := valid.get
    width := (blocks.map (·.width)).sum
    related := fun a b c => ((related.get a).get b).get c
    sound := by
      refine ⟨fun a => (rows a).flatMap (words blocks), ?_, ?_, ?_, ?_⟩
      · simp only [List.mem_flatMap]
        exact fun a x ⟨r, _, hx⟩ => words_shape blocks r x hx
      · simp [size, words_length]
      · exact fun a h => union_valid (by simpa [valid] using h)
      · simp only [List.mem_flatMap, related, get_tabulate, Bool.not_eq_true']
        rintro a b c x ⟨r, hr, hx⟩ y ⟨s, hs, hy⟩ z ⟨t, ht, hz⟩ related
        exact Bool.eq_false_iff.2 fun h => apart_sound h hr hs ht (words_along hx hy hz related) }

/-- The first set of the block is valid, and has this width and size. -/
def check (b : Block α) (d size : Nat) : Bool := b.width == d && b.size 0 == size && b.valid 0

theorem code (b : Block α) {d size} (h : b.check d size) : HasCode α d size := by
  simp only [check, Bool.and_eq_true, beq_iff_eq] at h
  obtain ⟨⟨rfl, rfl⟩, valid⟩ := h
  exact ⟨b.sets 0, b.spec.size 0, b.spec.shape 0, b.spec.valid 0 valid⟩

end Block
end Certlang
