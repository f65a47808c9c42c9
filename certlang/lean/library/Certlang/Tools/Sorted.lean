/-! Increasing lists of integers, and search in them. -/
namespace Certlang

def increasing : List Int → Bool
  | x :: y :: l => x < y && increasing (y :: l)
  | _ => true

theorem increasing_sound : ∀ {l}, increasing l → l.Pairwise (· < ·)
  | [], _ | [_], _ => by simp
  | x :: y :: l, h => by
    simp only [increasing, Bool.and_eq_true, decide_eq_true_eq] at h
    have rest := increasing_sound h.2
    refine .cons (List.forall_mem_cons.2 ⟨h.1, fun z hz => ?_⟩) rest
    exact Int.lt_trans h.1 (List.rel_of_pairwise_cons rest hz)

theorem nodup_of_increasing {α} {key : α → Int} {l : List α} (h : increasing (l.map key)) :
    l.Nodup :=
  (List.pairwise_map.1 (increasing_sound h)).imp (by grind)

/-- A search tree. Nothing is proved of it: a checker tests that it `has` each member. -/
inductive Tree
  | empty
  | node (left : Tree) (key : Int) (right : Tree)

def Tree.has (x : Int) : Tree → Bool
  | .empty => false
  | .node left key right => if x < key then left.has x else x == key || right.has x

def Tree.ofSorted (l : List Int) : Tree := build (l.length.log2 + 1) l where
  build : Nat → List Int → Tree
    | 0, _ => .empty
    | depth + 1, l =>
      match l.drop (l.length / 2) with
      | [] => .empty
      | key :: right => .node (build depth (l.take (l.length / 2))) key (build depth right)

end Certlang
