import Certlang.Explicit.Kissing
/-! A list of signs, whose energy is computed as it is defined. -/
namespace Certlang.Labs

def check (N : Nat) (merit : Rat) (s : List Int) : Bool :=
  s.length == N && s.all (fun x => x = 1 ∨ x = -1) &&
    2 * merit * (((List.range N).map fun k => Kissing.dotFrom 0 s (s.drop (k + 1)) ^ 2).sum : Int)
      == N ^ 2

theorem sound {N merit} (s) (h : check N merit s) : HasMeritFactor N merit :=
  ⟨s, by simpa [check, and_assoc] using h⟩

end Certlang.Labs
