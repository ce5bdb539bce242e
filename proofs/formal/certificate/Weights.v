(** Rational weights, and the network of Model.v that they stand for. Definitions only: a reader of
    an exported theorem must trust this file. *)

From Coq Require Import Reals ZArith QArith List.
From PCNN Require Import Model.

(** The bias is [fill] in every cell but those listed in [special]. *)
Record rational_layer := Layer { filter_taps : list Q; fill : Q; special : list (N * Q) }.

Fixpoint lookup {A} (default : A) (entries : list (N * A)) (i : N) : A :=
  match entries with
  | nil => default
  | (j, a) :: rest => if N.eqb i j then a else lookup default rest i
  end.

Definition bias_at (l : rational_layer) (i : N) : Q := lookup (fill l) (special l) i.

Definition vector_of (entries : list Q) : vector := fun i => nth i (map Q2R entries) 0%R.

Definition layer_of (l : rational_layer) : layer :=
  (map Q2R (filter_taps l), fun i => Q2R (bias_at l (N.of_nat i))).

Definition network_of (layers : list rational_layer) (readout : list Q) : network :=
  (map layer_of layers, vector_of readout).
