(** The functions of a profile that Coq's library lacks. Definitions only: a reader of an exported
    theorem must trust those that it names.

    Like [/], [sqrt] and [ln], they give some value outside their domain, so an exported theorem
    also says that each argument lies inside it. *)

From Coq Require Import Reals.
Open Scope R_scope.

(** x to a real power, for x >= 0. Coq's [Rpower 0 y] is 1, whatever y is. *)
Definition power (x y : R) : R :=
  if Rlt_dec 0 x then Rpower x y else if Req_EM_T y 0 then 1 else 0.

(** The real n-th root for odd n, which is negative where x is. *)
Definition odd_root (n x : R) : R := if Rlt_dec x 0 then - power (- x) (/ n) else power x (/ n).

(** With values in (-PI / 2, PI / 2]. *)
Definition acot (x : R) : R := (if Rlt_dec x 0 then - PI / 2 else PI / 2) - atan x.
