Option Explicit

Private explained As Boolean

' Ranges go to Python as their values, and error strings come back as real errors.
Private Function CallPython(ByVal functionName As String, ByVal args As Variant) As Variant
    Dim i As Long, values() As Variant, attempt As Long
    On Error GoTo failed
    ReDim values(0 To UBound(args))
    For i = 0 To UBound(args)
        If IsObject(args(i)) Then
            If args(i).Areas.Count > 1 Then Err.Raise 5
            values(i) = args(i).Value2
        Else
            values(i) = args(i)
        End If
    Next i
    attempt = 1
again:
    CallPython = WithErrors(XLPy().CallUDF("xlbayes.udfs", functionName, values))
    Exit Function
failed:
    If attempt = 1 Then  ' Python may have died: start it once more
        attempt = 2
        ForgetServer
        Resume again
    End If
    If attempt = 2 And Not explained Then  ' once, or every cell would have its dialog
        explained = True
        MsgBox "The xlbayes functions give #VALUE!, because their Python does not run." & vbLf & vbLf & _
            Right(Err.Description, 600) & vbLf & vbLf & MEND, vbExclamation, "xlbayes"
    End If
    CallPython = CVErr(2015)
End Function

Private Function WithErrors(ByVal result As Variant) As Variant
    Dim i As Long, j As Long
    If Not IsArray(result) Then
        result = OrError(result)
    ElseIf IsTable(result) Then
        For i = LBound(result, 1) To UBound(result, 1)
            For j = LBound(result, 2) To UBound(result, 2)
                If VarType(result(i, j)) = vbString Then result(i, j) = OrError(result(i, j))
            Next j
        Next i
    Else
        For i = LBound(result) To UBound(result)
            result(i) = OrError(result(i))
        Next i
    End If
    WithErrors = result
End Function

Private Function IsTable(ByRef result As Variant) As Boolean
    On Error Resume Next
    IsTable = UBound(result, 2) >= 0
End Function

Private Function OrError(ByVal item As Variant) As Variant
    OrError = item
    If VarType(item) <> vbString Then Exit Function
    Select Case item
        Case "#NULL!": OrError = CVErr(2000)
        Case "#DIV/0!": OrError = CVErr(2007)
        Case "#VALUE!": OrError = CVErr(2015)
        Case "#REF!": OrError = CVErr(2023)
        Case "#NAME?": OrError = CVErr(2029)
        Case "#NUM!": OrError = CVErr(2036)
        Case "#N/A": OrError = CVErr(2042)
    End Select
End Function
