import Certlang.Tools.Bits
import Certlang.Tools.Table
/-!
The search for three rows that are related in every column.

The first row runs through its list. The second runs through a trie, and the candidates for the
third are the bits of a number, which each column thins.
-/
namespace Certlang

abbrev Row := List Nat

/-- A relation between labels, of which the first `count` are worth remembering. -/
structure Column where
  count : Nat
  related : Nat → Nat → Nat → Bool

inductive Along : List Column → Row → Row → Row → Prop
  | nil : Along [] [] [] []
  | cons {col cols a b c x y z} :
    col.related a b c → Along cols x y z → Along (col :: cols) (a :: x) (b :: y) (c :: z)

/-- Nothing is proved of `insert`: the search tests that the trie `has` each row. -/
inductive Trie
  | empty
  | stop
  | node (label : Nat) (child sibling : Trie)

def Trie.insert : Row → Trie → Trie
  | [], _ => .stop
  | a :: row, .node b child sibling =>
    if a == b then .node b (insert row child) sibling
    else .node a (insert row .empty) (.node b child sibling)
  | a :: row, _ => .node a (insert row .empty) .empty

def Trie.has : Trie → Row → Bool
  | .stop, [] => true
  | .node b child sibling, a :: row => a == b && child.has row || sibling.has (a :: row)
  | _, _ => false

/-- Every row of the trie thins the candidates to none. -/
def Trie.clears : Trie → List (Table Nat) → Nat → Bool
  | .empty, _, _ => true
  | .node b child sibling, sieve :: rest, candidates =>
    let left := candidates &&& sieve.get b
    (left == 0 || child.clears rest left) && sibling.clears (sieve :: rest) candidates
  | _, _, candidates => candidates == 0

/-- For each column and each two labels, the rows that are related to them there. -/
def sieves : List Column → List Row → List (Table (Table Nat))
  | [], _ => []
  | col :: cols, rows =>
    (tabulate col.count fun a => tabulate col.count fun b =>
      bits (fun row => col.related a b (row.headD 0)) rows) :: sieves cols (rows.map List.tail)

theorem Trie.clears_sound {t : Trie} {cols x y z C candidates k} (has : t.has y)
    (clears : t.clears (List.zipWith Table.get (sieves cols C) x) candidates)
    (along : Along cols x y z) (third : C[k]? = some z) : candidates.testBit k = false := by
  induction t generalizing cols x y z C candidates with
  | empty => simp [Trie.has] at has
  | stop => simp_all [Trie.clears]
  | node label child sibling down across =>
    cases along with
    | nil => simp [Trie.has] at has
    | @cons col cols a b c x y z first rest =>
      simp only [sieves, List.zipWith_cons_cons, Trie.clears, Trie.has, Bool.and_eq_true,
        Bool.or_eq_true, beq_iff_eq, get_tabulate] at has clears
      rcases has with ⟨rfl, has⟩ | has
      · have gone : (candidates &&& bits (fun row => col.related a b (row.headD 0)) C).testBit k
            = false := by
          rcases clears.1 with none | deeper
          · rw [none]; simp
          · exact down has deeper rest (by simp [third])
        simpa [testBit_bits, third, first] using gone
      · exact across has (by simpa [sieves] using clears.2) (.cons first rest) third

/-- Row `i` of `A` and a row of `B` are related to no row of `C` among `candidates i`. -/
def search (cols : List Column) (A B C : List Row) (candidates : Nat → Nat) : Bool :=
  let trie := B.foldr Trie.insert .empty
  let tables := sieves cols C
  B.all trie.has &&
    A.zipIdx.all fun (x, i) => trie.clears (List.zipWith Table.get tables x) (candidates i)

theorem search_sound {cols A B C candidates x y z i k} (h : search cols A B C candidates)
    (hx : A[i]? = some x) (hy : y ∈ B) (hz : C[k]? = some z) (along : Along cols x y z) :
    (candidates i).testBit k = false := by
  simp only [search, Bool.and_eq_true, List.all_eq_true] at h
  exact Trie.clears_sound (h.1 y hy) (h.2 (x, i) (List.mem_zipIdx_iff_getElem?.2 hx)) along hz

/-- No related rows come from `A`, `B` and `C` in turn. -/
def apart (cols : List Column) (A B C : List Row) : Bool :=
  let everyone := 2 ^ C.length - 1
  search cols A B C fun _ => everyone

theorem apart_sound {cols A B C x y z} (h : apart cols A B C) (hx : x ∈ A) (hy : y ∈ B)
    (hz : z ∈ C) : ¬Along cols x y z := fun along => by
  obtain ⟨i, hx⟩ := List.getElem?_of_mem hx
  obtain ⟨k, hz⟩ := List.getElem?_of_mem hz
  unfold apart at h
  have := search_sound h hx hy hz along
  simp only [Nat.testBit_two_pow_sub_one] at this
  grind

/-- Related rows of `A` have the first and the last at one place in the list. -/
def rigid (cols : List Column) (A : List Row) : Bool :=
  let everyone := 2 ^ A.length - 1
  search cols A A A fun i => everyone ^^^ 1 <<< i

theorem rigid_sound {cols A x y z} {i k : Nat} (h : rigid cols A) (hx : A[i]? = some x)
    (hy : y ∈ A) (hz : A[k]? = some z) (along : Along cols x y z) : i = k := by
  unfold rigid at h
  have := search_sound h hx hy hz along
  simp only [Nat.testBit_xor, Nat.testBit_two_pow_sub_one, Nat.one_shiftLeft,
    Nat.testBit_two_pow] at this
  grind

theorem rigid_eq {cols A x y z} (h : rigid cols A) (hx : x ∈ A) (hy : y ∈ A) (hz : z ∈ A)
    (along : Along cols x y z) : x = z := by
  obtain ⟨i, hx⟩ := List.getElem?_of_mem hx
  obtain ⟨k, hz⟩ := List.getElem?_of_mem hz
  have := rigid_sound h hx hy hz along
  grind

end Certlang
