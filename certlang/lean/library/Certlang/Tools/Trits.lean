import Certlang.Tools.Bits
import Certlang.Tools.Span
/-! Vectors of trits as two sets of bits: where an entry is not 0, and where it is then -1. -/
namespace Certlang

@[inline] def bit (m i : Nat) : Bool := (m >>> i) % 2 == 1

@[simp] theorem bit_eq (m i) : bit m i = m.testBit i := by
  simp only [bit, Nat.testBit_eq_decide_div_mod_eq, Nat.shiftRight_eq_div_pow]
  rfl

@[inline] def trit (support sign i : Nat) : Trit :=
  if bit support i then if bit sign i then ⟨2, by omega⟩ else ⟨1, by omega⟩ else ⟨0, by omega⟩

/-- The bits are those of a `Nat`, or for speed of a `UInt64`. -/
structure Trits (B : Type) where
  support : B
  sign : B

namespace Trits

variable {B : Type} [AndOp B] [OrOp B] [XorOp B]

@[inline] def add (u v : Trits B) : Trits B :=
  let differ := u.sign ^^^ v.sign
  ⟨(u.support ||| v.support) ^^^ (u.support &&& v.support &&& differ),
    v.sign ^^^ (u.support &&& (differ ^^^ v.support))⟩

@[inline] def sub (u v : Trits B) : Trits B := add u ⟨v.support, v.sign ^^^ v.support⟩

@[inline] def get (u : Trits Nat) (i : Nat) : Trit := trit u.support u.sign i

theorem get_add_sub (u v : Trits Nat) (i) :
    (u.add v).get i = u.get i + v.get i ∧ (u.sub v).get i = u.get i - v.get i := by
  simp only [get, sub, add, trit, bit_eq, Nat.testBit_and, Nat.testBit_or, Nat.testBit_xor]
  generalize u.support.testBit i = a, u.sign.testBit i = b, v.support.testBit i = c,
    v.sign.testBit i = d
  revert a b c d; decide

@[always_inline] instance : Packed (Trits Nat) Nat where
  get := get
  zero := ⟨0, 0⟩
  add := add
  sub := sub
  get_zero := by simp [get, trit]
  get_add u v i := (get_add_sub u v i).1
  get_sub u v i := (get_add_sub u v i).2

def ofRow (row : List Nat) : Trits Nat := ⟨bits (· != 0) row, bits (· == 2) row⟩

@[inline] def isZero (u : Trits Nat) : Bool := u.support == 0

theorem isZero_sound {u : Trits Nat} (h : u.isZero) (i) : Packed.get u i = 0 := by
  show trit _ _ _ = 0
  simp [trit, eq_of_beq h]

end Trits
end Certlang
