import Certlang.Explicit.Words
/-! Words as vectors modulo `q`. -/
namespace Certlang.Residues

variable {q n : Nat}

def space (q n : Nat) : List (List (Fin q)) := tuples (List.finRange q) n

def word (x : List (Fin q)) : Word := x.map Fin.val

/-- The step from `y` to `x`. -/
def step (x y : List (Fin q)) : List (Fin q) := List.zipWith (· - ·) x y

theorem mem_space {x} : x ∈ space q n ↔ x.length = n := by simp [space, mem_tuples]

theorem nodup_space : (space q n).Nodup := nodup_tuples (List.nodup_finRange q) n

theorem isWord_word (x : List (Fin q)) : IsWord q x.length (word x) := by simp [IsWord, word]

theorem word_inj {x y : List (Fin q)} (h : word x = word y) : x = y :=
  (List.map_inj_right fun _ _ => Fin.ext).1 h

end Certlang.Residues
