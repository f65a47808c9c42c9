import Certlang.Statements
/-! The neighbours of each vertex. The balls around all vertices grow together, as sets of bits. -/
namespace Certlang.DegDiam

/-- `v` is at most `k` steps from `u`. -/
def Within (near : Nat → List Nat) : Nat → Nat → Nat → Prop
  | 0, u, v => u = v
  | k + 1, u, v => ∃ w ∈ u :: near u, Within near k w v

theorem Within.walk {near k u v} (h : Within near k u v) :
    ∃ walk : Nat → Nat, walk 0 = u ∧ walk k = v ∧
      ∀ i < k, walk (i + 1) = walk i ∨ walk (i + 1) ∈ near (walk i) := by
  induction k generalizing u with
  | zero => exact ⟨fun _ => u, rfl, h, by simp⟩
  | succ k ih =>
    obtain ⟨w, step, rest⟩ := h
    obtain ⟨walk, rfl, last, steps⟩ := ih rest
    refine ⟨fun | 0 => u | i + 1 => walk i, rfl, last, ?_⟩
    rintro (_ | i) hi
    · simpa using step
    · exact steps i (by omega)

def balls (near : Nat → List Nat) (size : Nat) : Nat → Array Nat
  | 0 => ((List.range size).map (1 <<< ·)).toArray
  | k + 1 =>
    let smaller := balls near size k
    ((List.range size).map fun u => (u :: near u).foldr (smaller.getD · 0 ||| ·) 0).toArray

theorem testBit_union (f : Nat → Nat) (l : List Nat) (v) :
    (l.foldr (f · ||| ·) 0).testBit v = l.any fun w => (f w).testBit v := by
  induction l <;> simp_all

theorem balls_sound {near size k u v} (h : ((balls near size k).getD u 0).testBit v) :
    Within near k u v := by
  induction k generalizing u with
  | zero =>
    by_cases inside : u < size
    · simpa [balls, inside, Nat.one_shiftLeft, Nat.testBit_two_pow, Within] using h
    · simp [balls, inside] at h
  | succ k ih =>
    by_cases inside : u < size
    · have : (balls near size (k + 1)).getD u 0 =
          (u :: near u).foldr ((balls near size k).getD · 0 ||| ·) 0 := by
        rw [balls]; simp [inside]
      rw [this, testBit_union, List.any_eq_true] at h
      exact h.imp fun w hw => ⟨hw.1, ih hw.2⟩
    · simp [balls, inside] at h

theorem Within.mono {near k l u v} (h : Within near k u v) (le : k ≤ l) : Within near l u v := by
  induction le with
  | refl => exact h
  | step _ ih => exact ⟨u, by simp, ih⟩

def check (d k size : Nat) (rows : List (List Nat)) : Bool :=
  let table := rows.toArray
  let near u := table.getD u []
  let reached := balls near size (min k size)
  rows.length == size && (List.range size).all fun u =>
    (near u).length ≤ d && (near u).all (fun v => v < size && (near v).contains u) &&
      reached.getD u 0 == 2 ^ size - 1

theorem sound {d k size} (rows) (h : check d k size rows) : HasGraph d k size := by
  simp only [check, Bool.and_eq_true, beq_iff_eq, List.all_eq_true, List.mem_range,
    decide_eq_true_eq, List.contains_iff_mem] at h
  refine ⟨fun u => rows.toArray.getD u [], fun u hu => (h.2 u hu).1, fun u hu v hv => ?_⟩
  refine Within.walk (near := fun u => rows.toArray.getD u [])
    (.mono (balls_sound (size := size) ?_) (Nat.min_le_left k size))
  rw [(h.2 u hu).2]
  simpa using hv

end Certlang.DegDiam
