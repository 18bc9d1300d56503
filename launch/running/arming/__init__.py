"""Before arming: does the policy survive the delay of this link, and does the operator agree?"""
