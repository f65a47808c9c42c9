import Certlang.SquareRoots
/-! Points with square roots, tested on each three. -/
namespace Certlang.SurdHeilbronn

variable {r n : Nat} {a b denominator : Int}

/-- A row holds `a` and `b` for the number `x = a + b √r`, and then those of `y`. -/
def points (r : Nat) (rows : List (List Int)) : Array (Surd r × Surd r) :=
  (rows.map fun row => (⟨row.getD 0 0, row.getD 1 0⟩, ⟨row.getD 2 0, row.getD 3 0⟩)).toArray

def point (P : Array (Surd r × Surd r)) (i : Nat) : Surd r × Surd r := P.getD i (0, 0)

def check (n : Nat) (least : Surd r) (denominator : Int) (side : Surd r)
    (inside : Surd r × Surd r → Bool) (P : Array (Surd r × Surd r)) : Bool :=
  0 < denominator && !side.le 0 && (List.range n).all (inside <| point P ·) &&
    (List.range n).all fun k => (List.range k).all fun j => (List.range j).all fun i =>
      (least * side * side).le (⟨denominator, 0⟩ * doubleArea (point P i) (point P j) (point P k))

def inSquare (n r : Nat) (a b denominator side : Int) (rows : List (List Int)) : Bool :=
  check n ⟨2 * a, 2 * b⟩ denominator ⟨side, 0⟩
    (fun p => Surd.le 0 p.1 && p.1.le ⟨side, 0⟩ && Surd.le 0 p.2 && p.2.le ⟨side, 0⟩)
      (points r rows)

theorem square (side rows) (h : inSquare n r a b denominator side rows) :
    HasSurdHeilbronnSet n r a b denominator :=
  ⟨⟨side, 0⟩, point (points r rows), by simpa [inSquare, check, and_assoc] using h⟩

def inTriangle (n r : Nat) (a b denominator side : Int) (rows : List (List Int)) : Bool :=
  check n ⟨a, b⟩ denominator ⟨side, 0⟩
    (fun p => Surd.le 0 p.1 && Surd.le 0 p.2 && (p.1 + p.2).le ⟨side, 0⟩) (points r rows)

theorem triangle (side rows) (h : inTriangle n r a b denominator side rows) :
    HasSurdHeilbronnSetInTriangle n r a b denominator :=
  ⟨⟨side, 0⟩, point (points r rows), by simpa [inTriangle, check, and_assoc] using h⟩

end Certlang.SurdHeilbronn
