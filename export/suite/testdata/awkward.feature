Feature: a <b>model</b> # Scenario: no
  Generated with strategy random, profile default and seed 1, from the model with hash HASH.

  @_first_#1 @LAST_1
  Scenario: Case 0
    Given the state is "=1+1"
    When *press* [here](there) Scenario: no
      """json
      {"again":"is ***","password":"***","text":"\"\u0022\" `` | a;=b\n"}
      """
    Then the state is "<script> \"x\""
    And - a list
    And """
    And | a | table |
    And @tag &amp; $x$
    And +1 is shown
    When -
    Then the state is "Last"
