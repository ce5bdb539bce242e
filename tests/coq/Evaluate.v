(** Computes [output] on rational networks, so that a test can compare it with PeriodicCNN. *)

From Coq Require Import Reals List QArith Qreals Lra.
From PCNN Require Import Model.
Open Scope R_scope.

Definition as_vector (values : list Q) : vector := fun i => Q2R (nth i values 0%Q).

Definition as_layer (l : list Q * list Q) : layer := (map Q2R (fst l), as_vector (snd l)).

Fixpoint sumQ (n : nat) (f : nat -> Q) : Q :=
  match n with O => 0%Q | S k => Qred (sumQ k f + f k) end.

Definition reluQ (y : Q) : Q := if Qlt_le_dec y 0 then 0%Q else y.

Definition cellQ d (h : list Q) (l : list Q * list Q) (i : nat) : Q :=
  reluQ (sumQ (length (fst l)) (fun k => nth k (fst l) 0 * nth (behind d i k) h 0)
         - nth i (snd l) 0)%Q.

Definition stepQ d h l : list Q := map (cellQ d h l) (seq 0 d).

Definition outputQ d layers (readout x : list Q) : Q :=
  let h := fold_left (stepQ d) layers x in sumQ d (fun i => nth i readout 0 * nth i h 0)%Q.

Lemma sumQ_is_sum n f g : (forall k, (k < n)%nat -> Q2R (f k) = g k) -> Q2R (sumQ n f) = sum n g.
Proof.
  induction n as [|n IH]; intros same; cbn [sumQ sum].
  - apply RMicromega.Q2R_0.
  - rewrite (Qeq_eqR _ _ (Qred_correct _)), Q2R_plus, IH, same; auto.
Qed.

Lemma reluQ_is_relu y : Q2R (reluQ y) = relu (Q2R y).
Proof.
  unfold reluQ, relu. destruct (Qlt_le_dec y 0) as [sign|sign];
    [apply Qlt_Rlt in sign | apply Qle_Rle in sign]; rewrite RMicromega.Q2R_0 in *.
  - rewrite Rmax_left; lra.
  - rewrite Rmax_right; lra.
Qed.

Definition agree d (h : list Q) (v : vector) := forall i, (i < d)%nat -> as_vector h i = v i.

Lemma stepQ_is_step d h v l : agree d h v -> agree d (stepQ d h l) (step d v (as_layer l)).
Proof.
  intros same i inside. unfold as_vector, stepQ.
  rewrite (nth_indep _ _ (cellQ d h l O)) by now rewrite map_length, seq_length.
  rewrite map_nth, seq_nth by assumption. unfold cellQ, step, convolve. cbn [as_layer fst snd].
  rewrite reluQ_is_relu, Q2R_minus, map_length. do 2 f_equal. apply sumQ_is_sum. intros k _.
  rewrite Q2R_mult, <- RMicromega.Q2R_0, map_nth. f_equal.
  apply same, Nat.mod_upper_bound. intros ->. inversion inside.
Qed.

Lemma layers_agree d layers : forall h v, agree d h v ->
  agree d (fold_left (stepQ d) layers h) (fold_left (step d) (map as_layer layers) v).
Proof. induction layers; cbn; auto using stepQ_is_step. Qed.

Theorem evaluates d layers readout x value :
  Qeq_bool (outputQ d layers readout x) value = true ->
  output d (map as_layer layers, as_vector readout) (as_vector x) = Q2R value.
Proof.
  intros equal%Qeq_bool_eq%Qeq_eqR. rewrite <- equal. symmetry.
  apply sumQ_is_sum. intros i inside. rewrite Q2R_mult. f_equal.
  now apply (layers_agree d layers x (as_vector x)).
Qed.
