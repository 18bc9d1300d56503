"""The check before arming: does the policy survive the delay of this link?"""
