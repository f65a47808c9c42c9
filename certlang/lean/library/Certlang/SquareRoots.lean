import Certlang.Statements
/-!
What the theorems say of answers that hold square roots. A reader of such a theorem has to trust
this file too.
-/
namespace Certlang

/-- The real number `a + b √r`. -/
structure Surd (r : Nat) where
  a : Int
  b : Int

variable {r : Nat}

instance : OfNat (Surd r) 0 := ⟨0, 0⟩
instance : Add (Surd r) := ⟨fun x y => ⟨x.a + y.a, x.b + y.b⟩⟩
instance : Sub (Surd r) := ⟨fun x y => ⟨x.a - y.a, x.b - y.b⟩⟩
instance : Mul (Surd r) := ⟨fun x y => ⟨x.a * y.a + r * x.b * y.b, x.a * y.b + x.b * y.a⟩⟩

/-- `x ≤ y` says `x.a - y.a ≤ (y.b - x.b) √r`, and the function `t * |t|` keeps order. -/
def Surd.le (x y : Surd r) : Bool :=
  (x.a - y.a) * (x.a - y.a).natAbs ≤ (y.b - x.b) * (y.b - x.b).natAbs * r

/-- `x * |x|`. -/
def Surd.signedSquare (x : Surd r) : Surd r := if Surd.le 0 x then x * x else ⟨-1, 0⟩ * x * x

/-- The inner product of the real vectors with the coordinates `x[i] √w[i]` and `y[i] √w[i]`. -/
def weightedDot : (w x y : List (Surd r)) → Surd r
  | u :: w, s :: x, t :: y => u * s * t + weightedDot w x y
  | _, _, _ => 0

/-- `size` real vectors in dimension `d`, with all cosines at most `(a + b √r) / denominator`. -/
def HasSurdSphericalCode (d r : Nat) (a b denominator : Int) (size : Nat) : Prop :=
  ∃ (w : List (Surd r)) (S : List (List (Surd r))),
    0 < denominator ∧ w.length = d ∧ (∀ u ∈ w, Surd.le 0 u) ∧ S.length = size ∧
    (∀ x ∈ S, x.length = d ∧ ¬(weightedDot w x x).le 0) ∧
    S.Pairwise fun x y => (⟨denominator, 0⟩ * weightedDot w x y).signedSquare.le
      (Surd.signedSquare ⟨a, b⟩ * weightedDot w x x * weightedDot w y y)

/-- `|turn p q s|`, as in `Statements.lean`. -/
def doubleArea (p q s : Surd r × Surd r) : Surd r :=
  let t := (q.1 - p.1) * (s.2 - p.2) - (q.2 - p.2) * (s.1 - p.1)
  if Surd.le 0 t then t else 0 - t

/-- `HasHeilbronnSet` for the area `(a + b √r) / denominator`. The square has the side `side`. -/
def HasSurdHeilbronnSet (n r : Nat) (a b denominator : Int) : Prop :=
  ∃ (side : Surd r) (P : Nat → Surd r × Surd r), 0 < denominator ∧ ¬side.le 0 ∧
    (∀ i < n, Surd.le 0 (P i).1 ∧ (P i).1.le side ∧ Surd.le 0 (P i).2 ∧ (P i).2.le side) ∧
    ∀ k < n, ∀ j < k, ∀ i < j,
      (⟨2 * a, 2 * b⟩ * side * side).le (⟨denominator, 0⟩ * doubleArea (P i) (P j) (P k))

/-- `HasHeilbronnSetInTriangle` likewise. The triangle is `(0, 0)`, `(side, 0)`, `(0, side)`. -/
def HasSurdHeilbronnSetInTriangle (n r : Nat) (a b denominator : Int) : Prop :=
  ∃ (side : Surd r) (P : Nat → Surd r × Surd r), 0 < denominator ∧ ¬side.le 0 ∧
    (∀ i < n, Surd.le 0 (P i).1 ∧ Surd.le 0 (P i).2 ∧ ((P i).1 + (P i).2).le side) ∧
    ∀ k < n, ∀ j < k, ∀ i < j,
      (⟨a, b⟩ * side * side).le (⟨denominator, 0⟩ * doubleArea (P i) (P j) (P k))

end Certlang
