(** The hypotheses of the statements can be met, and the definitions mean what they should. *)

From Coq Require Import Reals List Lia Lra.
From PCNN Require Import Model.
Import ListNotations.
Open Scope R_scope.

(** * The model, filters and the steps of Section 3.1 *)

(** * Approximation *)

(** * Fourier analysis *)
