import Certlang.Explicit.Trifference
/-! Concatenation (Körner and Marton 1988), padding, and outer codes of large distance. -/
namespace Certlang

variable {q Q Q' n N k b size : Nat}

theorem separations_append {x y z : Word} (x' y' z') (hy : y.length = x.length)
    (hz : z.length = x.length) :
    separations (x ++ x') (y ++ y') (z ++ z') = separations x y z + separations x' y' z' := by
  induction x generalizing y z with
  | nil => simp_all [separations]
  | cons a x ih =>
    match y, z with
    | b :: y, c :: z =>
      have := @ih y z (by simpa using hy) (by simpa using hz)
      simp only [List.cons_append, separations]
      omega

/-- The images of different words under `f` are different, and separated in `m` coordinates. -/
theorem HasSeparatingCode.map {m} (h : HasSeparatingCode Q N k size) (f : Word → Word)
    (shape : ∀ x, IsWord Q N x → IsWord q n (f x))
    (inj : ∀ x y, IsWord Q N x → IsWord Q N y → f x = f y → x = y)
    (keeps : ∀ x y z, IsWord Q N x → IsWord Q N y → IsWord Q N z → k ≤ separations x y z →
      m ≤ separations (f x) (f y) (f z)) : HasSeparatingCode q n m size := by
  obtain ⟨S, ⟨count, nodup, words⟩, triples⟩ := h
  refine ⟨S.map f, ⟨by simpa, nodup_map nodup fun x hx y hy => inj x y (words x hx) (words y hy),
    List.forall_mem_map.2 fun x hx => shape x (words x hx)⟩, ?_⟩
  simp only [Trifferent, List.forall_mem_map]
  exact fun x hx y hy z hz xy yz xz => keeps x y z (words x hx) (words y hy) (words z hz)
    (triples x hx y hy z hz (mt (congrArg f) xy) (mt (congrArg f) yz) (mt (congrArg f) xz))

theorem isWord_cons {a x} : IsWord Q (N + 1) (a :: x) ↔ a < Q ∧ IsWord Q N x := by
  simp [IsWord, and_left_comm]

theorem isWord_succ {x} (h : IsWord Q (N + 1) x) : ∃ a y, x = a :: y ∧ a < Q ∧ IsWord Q N y := by
  cases x with
  | nil => simp [IsWord] at h
  | cons a y => exact ⟨a, y, rfl, isWord_cons.1 h⟩

theorem HasSeparatingCode.concatenate (outer : HasSeparatingCode Q N k size)
    (inner : HasSeparatingCode q n b Q') (enough : Q ≤ Q') :
    HasSeparatingCode q (n * N) (b * k) size := by
  replace outer : HasSeparatingCode Q' N k size := outer.map id
    (fun _ h => ⟨h.1, fun a ha => Nat.lt_of_lt_of_le (h.2 a ha) enough⟩) (by simp) (by simp)
  clear enough
  obtain ⟨I, ⟨rfl, nodup, words⟩, triples⟩ := inner
  let f a := I.getD a []
  have member {a} (h : a < I.length) : f a ∈ I := by simp [f, h]
  have width {a} (h : a < I.length) : (f a).length = n := (words _ (member h)).1
  have inj {a c} (ha : a < I.length) (hc : c < I.length) (eq : f a = f c) : a = c :=
    (List.getElem_inj (h₀ := ha) (h₁ := hc) nodup).1 (by simpa [f, ha, hc] using eq)
  refine outer.map (·.flatMap f) ?_ ?_ fun x y z hx hy hz h =>
    Nat.le_trans (Nat.mul_le_mul_left b h) ?_
  all_goals clear outer
  · induction N with
    | zero => simp +contextual [IsWord]
    | succ N ih =>
      intro _ h
      obtain ⟨a, x, rfl, ha, hx⟩ := isWord_succ h
      simpa [Nat.mul_succ, Nat.add_comm] using IsWord.append (words _ (member ha)) (ih x hx)
  · induction N with
    | zero => simp +contextual [IsWord]
    | succ N ih =>
      intro _ _ hx hy eq
      obtain ⟨a, x, rfl, ha, hx⟩ := isWord_succ hx
      obtain ⟨c, y, rfl, hc, hy⟩ := isWord_succ hy
      have ⟨first, rest⟩ := List.append_inj (s₁ := f a) (s₂ := f c) eq (by rw [width ha, width hc])
      rw [inj ha hc first, ih x y hx hy rest]
  · clear h
    induction N generalizing x y z with
    | zero => simp_all [IsWord, separations]
    | succ N ih =>
      obtain ⟨a, x, rfl, ha, hx⟩ := isWord_succ hx
      obtain ⟨c, y, rfl, hc, hy⟩ := isWord_succ hy
      obtain ⟨e, z, rfl, he, hz⟩ := isWord_succ hz
      have rest := ih x y z hx hy hz
      have first := triples _ (member ha) _ (member hc) _ (member he)
      simp only [List.flatMap_cons, separations, Nat.mul_add]
      rw [separations_append _ _ _ (by rw [width ha, width hc]) (by rw [width ha, width he])]
      split
      · rename_i differ
        have := first (mt (inj ha hc) differ.1) (mt (inj hc he) differ.2.1)
          (mt (inj ha he) differ.2.2)
        omega
      · omega

/-- Zeros may be added, and fewer separations asked for. The numbers are worked out. -/
theorem HasSeparatingCode.padded {m size'} (h : HasSeparatingCode 3 N k size)
    (fits : (N ≤ n && m ≤ k && size == size') = true) : HasSeparatingCode 3 n m size' := by
  obtain ⟨⟨longer, fewer⟩, rfl⟩ := by simpa using fits
  refine h.map (· ++ List.replicate (n - N) 0) (by grind [IsWord]) (by simp) ?_
  intro x y z hx hy hz enough
  rw [separations_append _ _ _ (hy.1.trans hx.1.symm) (hz.1.trans hx.1.symm)]
  omega

/-! ### Concatenation by distance -/

def agreements : Word → Word → Nat
  | a :: x, b :: y => agreements x y + if a = b then 1 else 0
  | _, _ => 0

theorem agreements_comm (x y) : agreements x y = agreements y x := by
  induction x generalizing y <;> cases y <;> simp only [agreements] <;> grind

theorem length_le_separations {x y z : Word} (hx : x.length = N) (hy : y.length = N)
    (hz : z.length = N) :
    N ≤ separations x y z + agreements x y + agreements y z + agreements x z := by
  induction N generalizing x y z with
  | zero => omega
  | succ N ih =>
    match x, y, z with
    | a :: x, b :: y, c :: z =>
      have := @ih x y z (by simpa using hx) (by simpa using hy) (by simpa using hz)
      simp only [separations, agreements]
      grind

/-- Three pairs agree in at most `3a` positions in all. -/
theorem byDistance {a S} (code : IsCode Q N size S)
    (far : ∀ x ∈ S, ∀ y ∈ S, x ≠ y → agreements x y ≤ a) :
    HasSeparatingCode Q N (N - 3 * a) size := by
  refine ⟨S, code, fun x hx y hy z hz xy yz xz => ?_⟩
  have := length_le_separations (code.2.2 x hx).1 (code.2.2 y hy).1 (code.2.2 z hz).1
  have := far x hx y hy xy; have := far y hy z hz yz; have := far x hx z hz xz
  omega

def Distance.check (Q N a size : Nat) (S : List Word) : Bool :=
  isCode Q N size S && allPairs (agreements · · ≤ a) S

theorem Distance.sound (Q N a size S) (h : check Q N a size S) :
    HasSeparatingCode Q N (N - 3 * a) size := by
  simp only [check, Bool.and_eq_true, allPairs_iff, decide_eq_true_eq] at h
  have far : ∀ ⦃x⦄, x ∈ S → ∀ ⦃y⦄, y ∈ S → x ≠ y → agreements x y ≤ a :=
    List.Pairwise.forall_of_forall_of_flip (by simp) (h.2.imp (by exact fun h _ => h))
      (h.2.imp (by exact fun h _ => agreements_comm .. ▸ h))
  exact byDistance (isCode_sound h.1) fun x hx y hy => far hx hy

end Certlang
