/-!
Long data is written as a string, which Lean reads far faster than a list.

Nothing is proved of these readers: whatever they return is checked.
-/
namespace Certlang

/-- A row for each line, but for the empty first and last ones. -/
def integers (text : String) : List (List Int) :=
  (text.splitOn "\n").tail.dropLast.map fun line => (line.splitOn " ").filterMap String.toInt?

def naturals (text : String) : List (List Nat) := (integers text).map (·.map Int.toNat)

/-- The entry in row `i` and column `j`, or 0. -/
def entry {α} [OfNat α 0] (rows : Array (Array α)) (i j : Nat) : α := (rows.getD i #[]).getD j 0

def arrays {α} (rows : List (List α)) : Array (Array α) := (rows.map List.toArray).toArray

/-- The first two entries of each row. -/
def pairs (rows : List (List Int)) : List (Int × Int) := rows.map fun r => (r.getD 0 0, r.getD 1 0)

end Certlang
