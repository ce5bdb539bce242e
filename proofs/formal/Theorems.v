(** The table of contents: one theorem for each statement. The proofs live in the folders. *)

From PCNN Require Import Model Statements.

(** * Filters, matrices and the steps of Section 3.1 *)

(** * What networks can approximate *)

(** * Fourier analysis and the impossibility theorem *)

(** * Depth, and the true limits *)
