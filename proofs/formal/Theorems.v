(** The table of contents: one theorem for each statement. The proofs live in the folders. *)

From PCNN Require Import Model Statements.

(** * Filters, matrices and the steps of Section 3.1 *)

(** * What networks can approximate *)

From PCNN Require Import BoundaryClaims.
From PCNN Require UnsignedSums Interpolation.

Theorem eq_12_fails : ~ eq_12.
Proof. exact UnsignedSums.unsigned_sums_miss_the_wave. Qed.

Theorem eq_12_repaired_holds : eq_12_repaired.
Proof. exact Interpolation.signed_sums_interpolate. Qed.

(** * Fourier analysis and the impossibility theorem *)

From PCNN Require Impossibility.

Theorem tent_is_a_network_holds : tent_is_a_network.
Proof. exact Impossibility.tent_network_computes_tent. Qed.

Theorem impossibility_as_printed_fails : ~ impossibility_as_printed.
Proof. exact Impossibility.tent_refutes_impossibility. Qed.

(** * Depth, and the true limits *)
