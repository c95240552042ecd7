id: forms
title: Forms
kind: function
prompt: Give them.
call: forms(members)
inputs: {members: set}
groups: [{name: all, points: 2, cases: [{members: []}, {members: [1], raises: ValueError}, {members: [1, 2]}]}]
