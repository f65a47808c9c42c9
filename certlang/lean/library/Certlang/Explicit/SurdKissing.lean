import Certlang.SquareRoots
import Certlang.Tools.Lists
/-! A list of vectors with square roots, tested on each two. -/
namespace Certlang.SurdKissing

/-- The numbers `a + b √r`, from a row that holds each `a` and its `b` in turn. -/
def surds (r : Nat) : List Int → List (Surd r)
  | a :: b :: row => ⟨a, b⟩ :: surds r row
  | _ => []

def check (d r : Nat) (a b denominator : Int) (size : Nat) (weights : List Int)
    (rows : List (List Int)) : Bool :=
  let w := surds r weights
  let S := rows.map (surds r)
  0 < denominator && w.length == d && w.all (Surd.le 0) && S.length == size &&
    S.all (fun x => x.length == d && !(weightedDot w x x).le 0) &&
    allPairs (fun x y => (⟨denominator, 0⟩ * weightedDot w x.1 y.1).signedSquare.le
      (Surd.signedSquare ⟨a, b⟩ * x.2 * y.2)) (S.map fun x => (x, weightedDot w x x))

theorem sound {d r a b denominator size} (weights rows)
    (h : check d r a b denominator size weights rows) :
    HasSurdSphericalCode d r a b denominator size :=
  ⟨surds r weights, rows.map (surds r), by simpa [check, List.pairwise_map, and_assoc] using h⟩

end Certlang.SurdKissing
