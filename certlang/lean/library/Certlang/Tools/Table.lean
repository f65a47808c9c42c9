/-! A function that remembers its first values. -/
namespace Certlang

structure Table (α : Type) where
  rule : Nat → α
  entries : Array (Thunk α)

def tabulate {α} (count : Nat) (f : Nat → α) : Table α :=
  ⟨f, ((List.range count).map fun i => Thunk.mk fun _ => f i).toArray⟩

@[inline] def Table.get {α} (t : Table α) (i : Nat) : α :=
  if h : i < t.entries.size then t.entries[i].get else t.rule i

@[simp] theorem get_tabulate {α} (count : Nat) (f : Nat → α) (i : Nat) :
    (tabulate count f).get i = f i := by
  simp [Table.get, tabulate, Thunk.get]

end Certlang
