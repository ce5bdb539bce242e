(** The networks that refute claims. The scripts use the same weights. Definitions only. *)

From Coq Require Import Reals List.
From PCNN Require Import Model.
Import ListNotations.
Open Scope R_scope.

(** The vector with these entries, and 0 beyond them. *)
Definition cells (entries : list R) : vector := fun i => nth i entries 0.

(** * Section 2 and Section 3.1 *)

(** * Section 3.2 and Section 3.3 *)
