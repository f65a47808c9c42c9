import Certlang.Explicit.LinEq
import Certlang.Tools.Lists
/-!
Numerals, read from their last digits (Ruzsa 1993).

The checker follows the carries of `ax + by - (a + b)z` for three numerals whose digits have
differed somewhere. There is no solution if the carry 0 is not among them at the end.
-/
namespace Certlang.Numerals

/-- Each place has its radix and its digits, the least significant first. -/
abbrev Places := List (Int × List Int)

/-- A row holds the radix and then the digits. -/
def places (rows : List (List Int)) : Places := rows.map fun row => (row.headD 1, row.tail)

def numbers : Places → List Int
  | [] => [0]
  | (radix, digits) :: rest =>
    combine (fun high digit => digit + radix * high) (numbers rest) digits

def next (a b radix : Int) (digits carries : List Int) : List Int :=
  let errors := digits.flatMap fun u => digits.flatMap fun v =>
    (digits.filter fun w => ¬(u = v ∧ v = w)).map fun w => a * u + b * v - (a + b) * w
  (((carries ++ combine (· + ·) (0 :: carries) errors).filter (· % radix == 0)).map
    (· / radix)).eraseDups

def dead (a b : Int) : Places → List Int → Bool
  | [], carries => !carries.contains 0
  | (radix, digits) :: rest, carries =>
    radix != 0 && increasing digits && dead a b rest (next a b radix digits carries)

theorem mem_next {a b radix digits carries c u v w E} (nonzero : radix ≠ 0)
    (hu : u ∈ digits) (hv : v ∈ digits) (hw : w ∈ digits)
    (hc : c ∈ carries ∨ c = 0 ∧ ¬(u = v ∧ v = w))
    (sum : c + (a * u + b * v - (a + b) * w) = radix * E) : E ∈ next a b radix digits carries := by
  simp only [next, List.mem_eraseDups, List.mem_map, List.mem_filter, List.mem_append, mem_combine,
    List.mem_flatMap, decide_eq_true_eq]
  refine ⟨radix * E, ⟨?_, by simp⟩, Int.mul_ediv_cancel_left _ nonzero⟩
  by_cases constant : u = v ∧ v = w
  · left; grind
  · exact .inr ⟨c, by grind, _, ⟨u, hu, v, hv, w, ⟨hw, constant⟩, rfl⟩, sum⟩

theorem dead_sound {a b places carries} (h : dead a b places carries) :
    SolutionFree a b (numbers places) ∧ ∀ x ∈ numbers places, ∀ y ∈ numbers places,
      ∀ z ∈ numbers places, (a + b) * z - a * x - b * y ∉ carries := by
  induction places generalizing carries with
  | nil => simpa [numbers, SolutionFree, dead] using h
  | cons place rest ih =>
    obtain ⟨radix, digits⟩ := place
    simp only [dead, Bool.and_eq_true, bne_iff_ne] at h
    obtain ⟨⟨nonzero, sorted⟩, later⟩ := h
    have ⟨⟨nodup, free⟩, stuck⟩ := ih later
    have key x (hx : x ∈ numbers rest) y (hy : y ∈ numbers rest) z (hz : z ∈ numbers rest)
        u (hu : u ∈ digits) v (hv : v ∈ digits) w (hw : w ∈ digits)
        (eq : a * (u + radix * x) + b * (v + radix * y) = (a + b) * (w + radix * z)) :
        (u = v ∧ v = w) ∧ x = y ∧ y = z := by
      have constant : u = v ∧ v = w := Classical.byContradiction fun mixed =>
        stuck x hx y hy z hz (mem_next nonzero hu hv hw (.inr ⟨rfl, mixed⟩) (by grind))
      exact ⟨constant, free x hx y hy z hz (Int.eq_of_mul_eq_mul_left nonzero (by grind))⟩
    refine ⟨⟨nodup_combine nodup (nodup_of_increasing (key := id) (by simpa)) ?_, ?_⟩, ?_⟩
    · intro x hx y hy u hu v hv eq
      have := key x hx y hy x hx u hu v hv u hu (by rw [eq, Int.add_mul])
      exact ⟨this.2.1, this.1.1⟩
    all_goals
      simp only [numbers, mem_combine]
      rintro _ ⟨x, hx, u, hu, rfl⟩ _ ⟨y, hy, v, hv, rfl⟩ _ ⟨z, hz, w, hw, rfl⟩ h
    · obtain ⟨⟨rfl, rfl⟩, rfl, rfl⟩ := key x hx y hy z hz u hu v hv w hw h
      exact ⟨rfl, rfl⟩
    · exact stuck x hx y hy z hz (mem_next nonzero hu hv hw (.inl h) (by grind))

def shifted (offset : Int) (places : Places) : List Int := (numbers places).map (offset + ·)

theorem free (a b offset rows) (h : dead a b (places rows) []) :
    SolutionFree a b (shifted offset (places rows)) := by
  have ⟨nodup, free⟩ := (dead_sound h).1
  refine ⟨nodup_map nodup (by omega), ?_⟩
  simp only [shifted, List.forall_mem_map]
  intro x hx y hy z hz eq
  have := free x hx y hy z hz (by grind)
  omega

def count : Places → Nat
  | [] => 1
  | (_, digits) :: rest => count rest * digits.length

/-- The number whose digits are chosen by `pick`. -/
def extreme (pick : List Int → Int) : Places → Int
  | [] => 0
  | (radix, digits) :: rest => pick digits + radix * extreme pick rest

def ordered (places : Places) : Bool := places.all fun (radix, digits) =>
  0 ≤ radix && digits.all fun u => digits.headD 0 ≤ u ∧ u ≤ digits.getLastD 0

theorem between {places} (h : ordered places) : ∀ x ∈ numbers places,
    extreme (·.headD 0) places ≤ x ∧ x ≤ extreme (·.getLastD 0) places := by
  induction places with
  | nil => simp [numbers, extreme]
  | cons place rest ih =>
    rw [ordered, List.all_cons, Bool.and_eq_true] at h
    have ⟨positive, ends⟩ := Bool.and_eq_true_iff.1 h.1
    simp only [List.all_eq_true, decide_eq_true_eq] at positive ends
    simp only [numbers, mem_combine, extreme]
    rintro _ ⟨x, hx, u, hu, rfl⟩
    have := Int.mul_le_mul_of_nonneg_left (ih h.2 x hx).1 positive
    have := Int.mul_le_mul_of_nonneg_left (ih h.2 x hx).2 positive
    have := ends u hu
    omega

def check (a b n : Int) (size : Nat) (offset : Int) (rows : List (List Int)) : Bool :=
  count (places rows) == size && ordered (places rows) &&
    1 ≤ offset + extreme (·.headD 0) (places rows) &&
    offset + extreme (·.getLastD 0) (places rows) ≤ n && dead a b (places rows) []

theorem sound {a b n size} (offset rows) (h : check a b n size offset rows) :
    HasSolutionFreeSet a b n size := by
  simp only [check, Bool.and_eq_true, beq_iff_eq, decide_eq_true_eq] at h
  obtain ⟨⟨⟨⟨rfl, order⟩, low⟩, high⟩, carries⟩ := h
  have ⟨nodup, solutions⟩ := free a b offset rows carries
  have counted places : (numbers places).length = count places := by
    induction places <;> simp_all [numbers, count]
  refine ⟨_, by simp [shifted, counted], nodup, List.forall_mem_map.2 fun x hx => ?_, solutions⟩
  have := between order x hx
  omega

end Certlang.Numerals
