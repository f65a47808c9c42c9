import Certlang.Statements
import Certlang.Tools.Data
/-! Points with rational coordinates, tested on each three. -/
namespace Certlang.Heilbronn

/-- A row holds the numerator and the denominator of `x`, and then those of `y`. -/
def points (rows : List (List Int)) : Array (Rat × Rat) :=
  (rows.map fun r => (.divInt (r.getD 0 0) (r.getD 1 0), .divInt (r.getD 2 0) (r.getD 3 0))).toArray

def spread (n : Nat) (least : Rat) (P : Array (Rat × Rat)) : Bool :=
  (List.range n).all fun k => (List.range k).all fun j => (List.range j).all fun i =>
    least ≤ (turn P[i]! P[j]! P[k]!).abs

def inSquare (n : Nat) (area : Rat) (P : Array (Rat × Rat)) : Bool :=
  (List.range n).all (fun i => 0 ≤ P[i]!.1 ∧ P[i]!.1 ≤ 1 ∧ 0 ≤ P[i]!.2 ∧ P[i]!.2 ≤ 1) &&
    spread n (2 * area) P

theorem square {n area} (rows) (h : inSquare n area (points rows)) : HasHeilbronnSet n area :=
  ⟨fun i => (points rows)[i]!, by simpa [inSquare, spread] using h⟩

def inTriangle (n : Nat) (share : Rat) (P : Array (Rat × Rat)) : Bool :=
  (List.range n).all (fun i => 0 ≤ P[i]!.1 ∧ 0 ≤ P[i]!.2 ∧ P[i]!.1 + P[i]!.2 ≤ 1) &&
    spread n share P

theorem triangle {n share} (rows) (h : inTriangle n share (points rows)) :
    HasHeilbronnSetInTriangle n share :=
  ⟨fun i => (points rows)[i]!, by simpa [inTriangle, spread] using h⟩

end Certlang.Heilbronn
