(** The paper's impossibility theorem fails: a network computes a ridge function exactly. *)

From Coq Require Import Reals List Lia Lra.
From PCNN Require Import Model Statements Witnesses Integral Tent.
Import ListNotations.
Open Scope R_scope.

Theorem tent_network_computes_tent : tent_is_a_network.
Proof.
  exists tent_network. split; [exact tent_network_strict|]. split; [reflexivity|].
  exact tent_network_output.
Qed.

Theorem tent_refutes_impossibility : ~ impossibility_as_printed.
Proof.
  intros H. set (u := fun i => match i with O => 1%Z | _ => 0%Z end).
  apply (Rlt_irrefl 0).
  rewrite <- (squared_distance_0 3 (fun x => tent (dot 3 (fun i => IZR (u i)) x))
                (output 3 tent_network)) at 2.
  - apply (H 3%nat 2%nat);
      auto using tent_network_strict, tent_continuous, tent_periodic, tent_not_constant.
    + now exists O.
    + intros [|i] Hi; [lia|reflexivity].
  - intros x Hx. rewrite tent_network_output, <- tent_on_unit_interval by (try apply Hx; auto).
    f_equal. unfold dot. simpl. ring.
Qed.
