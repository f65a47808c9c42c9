import Certlang.Statements
/-! Kronecker products of orthogonal Latin squares (MacNeish 1922), and of schemes. -/
namespace Certlang

theorem eq_of_digits {n x y : Nat} (high : x / n = y / n) (low : x % n = y % n) : x = y := by
  rw [← Nat.div_add_mod x n, high, low, Nat.div_add_mod]

theorem digits_lt {m n x : Nat} (h : x < m * n) : x / n < m ∧ x % n < n :=
  ⟨Nat.div_lt_of_lt_mul (Nat.mul_comm .. ▸ h), Nat.mod_lt _ (Nat.pos_of_lt_mul_left h)⟩

theorem digits_inj {n a b c d : Nat} (hb : b < n) (hd : d < n) (h : a * n + b = c * n + d) :
    a = c ∧ b = d := by
  obtain rfl : b = d := by simpa [Nat.mod_eq_of_lt, hb, hd] using congrArg (· % n) h
  exact ⟨Nat.eq_of_mul_eq_mul_right (m := n) (by omega) (by omega), rfl⟩

theorem HasOrthogonalSquares.kronecker {m n size} (left : HasOrthogonalSquares m size)
    (right : HasOrthogonalSquares n size) : HasOrthogonalSquares (m * n) size := by
  obtain ⟨A, hA⟩ := left
  obtain ⟨B, hB⟩ := right
  refine ⟨fun s r c => A s (r / n) (c / n) * n + B s (r % n) (c % n), fun s hs r hr c hc => ?_⟩
  have ⟨labelA, cellA⟩ := hA s hs _ (digits_lt hr).1 _ (digits_lt hc).1
  have ⟨labelB, cellB⟩ := hB s hs _ (digits_lt hr).2 _ (digits_lt hc).2
  refine ⟨by have := Nat.mul_le_mul_right n labelA; grind, fun r' hr' c' hc' same also => ?_⟩
  have split {t} (ht : t < size) {a c} := digits_inj (a := a) (c := c)
    (hB t ht _ (digits_lt hr).2 _ (digits_lt hc).2).1
    (hB t ht _ (digits_lt hr').2 _ (digits_lt hc').2).1
  have high := cellA _ (digits_lt hr').1 _ (digits_lt hc').1 (split hs same).1 <|
    also.imp (congrArg (· / n)) <| .imp (congrArg (· / n)) fun ⟨t, ht, h⟩ =>
      ⟨t, ht, (split (by omega) h).1⟩
  have low := cellB _ (digits_lt hr').2 _ (digits_lt hc').2 (split hs same).2 <|
    also.imp (congrArg (· % n)) <| .imp (congrArg (· % n)) fun ⟨t, ht, h⟩ =>
      ⟨t, ht, (split (by omega) h).2⟩
  exact ⟨eq_of_digits high.1 low.1, eq_of_digits high.2 low.2⟩

theorem HasOrthogonalSquares.computed {m n size size'} (h : HasOrthogonalSquares m size)
    (same : (m == n && size == size') = true) : HasOrthogonalSquares n size' := by
  grind

section
variable {R : Type} [Lean.Grind.CommRing R]
attribute [local instance] Lean.Grind.Semiring.natCast

def total (count : Nat) (f : Nat → R) : R := (List.range count).foldl (fun sum r => sum + f r) 0

theorem total_succ (count) (f : Nat → R) : total (count + 1) f = total count f + f count := by
  simp [total, List.range_succ]

theorem total_mul (s t) (f g h : Nat → R) (split : ∀ r, h r = f (r / t) * g (r % t)) :
    total (s * t) h = total s f * total t g := by
  have empty (f : Nat → R) : total 0 f = 0 := rfl
  induction s with
  | zero => grind
  | succ s ih =>
    have part u (le : u ≤ t) : total (s * t + u) h = total (s * t) h + f s * total u g := by
      induction u with
      | zero => grind
      | succ u ih =>
        have high : (s * t + u) / t = s := by
          rw [Nat.mul_comm, Nat.mul_add_div (by omega), Nat.div_eq_of_lt le]; rfl
        rw [← Nat.add_assoc, total_succ, total_succ, ih (by omega), split, high,
          Nat.mul_add_mod_of_lt le]
        grind
    rw [Nat.succ_mul, part t (Nat.le_refl t), ih, total_succ]
    grind

theorem scheme_kronecker {same : R → R → Prop} {n m p s n' m' p' t}
    (mul : ∀ {a b c d}, same a b → same c d → same (a * c) (b * d))
    (left : ∃ U V W, IsScheme same n m p s U V W)
    (right : ∃ U V W, IsScheme same n' m' p' t U V W) :
    ∃ U V W, IsScheme same (n * n') (m * m') (p * p') (s * t) U V W := by
  obtain ⟨U, V, W, left⟩ := left
  obtain ⟨U', V', W', right⟩ := right
  let both (A B : Nat → Nat → Nat → R) (rows columns r i j : Nat) :=
    A (r / t) (i / rows) (j / columns) * B (r % t) (i % rows) (j % columns)
  refine ⟨both U U' n' m', both V V' m' p', both W W' n' p', ?_⟩
  intro i hi j hj j' hj' k hk i' hi' k' hk'
  have product := mul
    (left _ (digits_lt hi).1 _ (digits_lt hj).1 _ (digits_lt hj').1 _ (digits_lt hk).1
      _ (digits_lt hi').1 _ (digits_lt hk').1)
    (right _ (digits_lt hi).2 _ (digits_lt hj).2 _ (digits_lt hj').2 _ (digits_lt hk).2
      _ (digits_lt hi').2 _ (digits_lt hk').2)
  refine cast (congr (congrArg same (total_mul s t _ _ _ fun r => ?_).symm) ?_) product
  · simp only [both]
    grind
  · have digits (n x y : Nat) : x = y ↔ x / n = y / n ∧ x % n = y % n :=
      ⟨by simp +contextual, fun h => eq_of_digits h.1 h.2⟩
    simp only [digits n' i i', digits m' j j', digits p' k k']
    repeat' split
    all_goals first | omega | grind

end

variable {n m p s n' m' p' t : Nat}

theorem HasScheme.kronecker (left : HasScheme n m p s) (right : HasScheme n' m' p' t) :
    HasScheme (n * n') (m * m') (p * p') (s * t) :=
  scheme_kronecker (R := Int) (by simp +contextual) left right

theorem HasRationalScheme.kronecker (left : HasRationalScheme n m p s)
    (right : HasRationalScheme n' m' p' t) : HasRationalScheme (n * n') (m * m') (p * p') (s * t) :=
  scheme_kronecker (R := Rat) (by simp +contextual) left right

theorem HasModularScheme.kronecker {q} (left : HasModularScheme q n m p s)
    (right : HasModularScheme q n' m' p' t) :
    HasModularScheme q (n * n') (m * m') (p * p') (s * t) :=
  scheme_kronecker (R := Int) (fun ab cd => by rw [Int.mul_emod, ab, cd, ← Int.mul_emod]) left right

/-- The same claim about a scheme, with its numbers worked out. -/
theorem computedScheme (Claim : Nat → Nat → Nat → Nat → Prop) (h : Claim n m p s)
    (same : (n == n' && m == m' && p == p' && s == t) = true) : Claim n' m' p' t := by
  grind

end Certlang
